"""The way to a person."""

from typing import Annotated, ClassVar

from paysupport.agent.results import FactSheet
from paysupport.agent.tools import acting_tool
from paysupport.bank.cases import HandoffReason, handoff_reply
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card


class CallWords(Wording):
    now_label = "Call us now"
    any_time_label = "Call us"
    explanation = "I passed this conversation to our team, as case {case}."


class HandedOff(FactSheet, kw_only=True):
    final: ClassVar[bool] = True  # someone who is being robbed gets the number now, in words we chose
    needs_account_named: ClassVar[bool] = False

    case: str
    urgent: bool
    phone: str
    expect: str = ""  # when a person will reply

    def facts(self) -> list[Fact]:
        caption = CallWords.now_label() if self.urgent else CallWords.any_time_label()
        number = card("call", figure=self.phone, caption=caption)
        return [Fact(handoff_reply(self.case, self.urgent, self.phone, self.expect), card=number)]

    def explain(self) -> str:
        return CallWords.explanation(case=self.case)


@acting_tool
def request_human(
    context: Context, account_id: str, reason: Annotated[HandoffReason, Clue.HANDOFF_REASON] = "other"
) -> HandedOff:
    """Only if asked, or for these reasons."""
    case = context.desk.hand_off(account_id, reason)
    phone, expect = context.settings.bank_phone, context.desk.expect
    return HandedOff(case=case.id, urgent=case.severity == "urgent", phone=phone, expect=expect)
