"""Recording a complaint about the bank."""

from datetime import date
from typing import ClassVar

from paysupport.agent.results import Result
from paysupport.agent.tools import acting_tool
from paysupport.bank.cases import Case
from paysupport.bank.grievances import ComplaintWords
from paysupport.tools.context import Context


class ComplaintRecorded(Result, kw_only=True):
    """Not final, since the same message may ask something too. The turn says it whatever a model chose."""

    needs_account_named: ClassVar[bool] = False

    case: str
    is_new: bool
    answer_by: date

    @classmethod
    def of(cls, case: Case) -> "ComplaintRecorded":
        return cls(case=case.id, is_new=case.version == 1, answer_by=case.due_on)

    def say(self) -> str:
        told = ComplaintWords.recorded if self.is_new else ComplaintWords.added
        return told(case=self.case, date=self.answer_by)

    def explain(self) -> str:
        return ComplaintWords.explanation(case=self.case)


@acting_tool
def record_complaint(context: Context, account_id: str) -> ComplaintRecorded:
    """Complain about the bank."""
    return ComplaintRecorded.of(context.desk.complain(account_id))
