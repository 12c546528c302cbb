"""What a customer is told as their dispute runs its course."""

from paysupport.bank.cases import Case
from paysupport.bank.course import Stage
from paysupport.wording.catalogue import Wording


class CourseWords(Wording):
    """The notices."""

    taken_by_phone = "We have recorded the claim that you made on {date}. {summary}"
    acknowledged = (
        "We have received your dispute, case {case}, and are looking into it. "
        "We will finish our review by {final_date}."
    )
    credited = (
        "We credited {amount} to your account on {date}, for your dispute, case {case}. The credit is "
        "provisional, and you have full use of it while we finish our review. "
        "We will tell you before taking any of it back."
    )
    upheld = "We have decided your dispute, case {case}, in your favor. {resolution}"
    partly_upheld = (
        "We have decided your dispute, case {case}, partly in your favor: for {amount}. {resolution}"
    )
    denied = "We have reviewed your dispute, case {case}, and have not upheld it. {resolution}"
    documents = "You can ask for copies of the documents that we relied on, by calling {phone}."
    paid = "We credited {amount} to your account on {date}, for your dispute, case {case}."
    final = "The credit of {amount} is final."
    reversal = (
        "On {final_date} we will take back {amount} of provisional credit from your account. For five "
        "business days from this notice, up to and including {date}, we will honor the checks and "
        "preauthorized payments that the credit would have covered, with no overdraft fee."
    )
    reversed = "We took back {amount} of provisional credit on {date}, as we told you we would."
    kept = "We will not take back the credit for your dispute, case {case}, after all."
    closed = "Case {case} is now closed."


class StageWords(Wording):
    credited = "We credited you {amount} provisionally, and will finish our review by {final_date}."
    upheld = "We decided it in your favor."
    partly_upheld = "We decided it partly in your favor, for {amount}."
    denied = "We did not uphold it."
    taking_back = "We will take back {amount} of provisional credit on {date}."
    withdrawn = "You withdrew it."


def stage_of(case: Case) -> Stage:
    """Of a dispute. It tells of no credit that has not been made."""
    assert case.dispute
    course = case.dispute.course
    if course.reversal:
        return "taking_back"
    if case.dispute.withdrawn:
        return "withdrawn"
    if course.decision:
        return "partly_upheld" if course.decision.in_part else course.decision.outcome
    if case.status == "resolved":
        return "closed"
    return "credited" if course.provisional else "under_review"


def stage_in_words(case: Case) -> str:
    """Empty where the case's status and dates say it all."""
    assert case.dispute
    dispute, course, stage = case.dispute, case.dispute.course, stage_of(case)
    if course.reversal:
        back = StageWords.taking_back(amount=dispute.money(course.reversal.amount), date=course.reversal.on)
        if course.decision and course.decision.in_part and not dispute.withdrawn:
            return f"{StageWords.partly_upheld(amount=dispute.money(course.decision.amount))} {back}"
        return back
    if stage in ("under_review", "closed"):
        return ""
    amount = dispute.money(course.decision.amount if course.decision else course.provisional)
    return StageWords[stage](amount=amount, final_date=dispute.resolution_due)
