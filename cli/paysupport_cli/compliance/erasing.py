"""Erasing a customer: what goes, what stays and why, and the steps in an order that a crash cannot spoil."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from msgspec.structs import replace

from paysupport.audit.events import StaffAction
from paysupport.bank.retention import EVIDENCE_YEARS, is_unfinished, kept_until, rule_of
from paysupport.store.conversations import Conversations
from paysupport.store.customers import Customers, customer_key
from paysupport.store.dynamo import ConditionFailed
from paysupport.store.erasure import Erasure
from paysupport.store.holdings import Holdings
from paysupport.store.items import delete
from paysupport.store.trail import utc_now
from paysupport_cli.compliance.review import Review
from paysupport_cli.compliance.selection import Selection
from paysupport_cli.compliance.sign_in import delete_sign_in, sign_in_of
from paysupport_cli.errors import UserError
from paysupport_cli.target import Target
from paysupport_cli.users import User

ERASE = "customers erase"
_PASSES = 5
_AGAIN = "They are now disabled. Run this again to finish, or `customers enable` to stop here."


@dataclass(frozen=True)
class Retention:
    years: int
    stated: dict[str, date]  # each case's last day, as an earlier erasure gave it

    @classmethod
    def of(cls, target: Target, sub: str, years: int | None) -> "Retention":
        """The audit trail remembers, since the profile does not outlive the first erasure."""
        for record in Review(target).trail.summaries(Selection(customer=sub)):
            match record.event:
                case StaffAction(action=action, details={"kept_until": days}) if action.startswith(ERASE):
                    return cls(years or EVIDENCE_YEARS, {id: date.fromisoformat(days[id]) for id in days})
        held = Holdings(target.db, sub)
        if years is None and held.profile is None and any(map(rule_of, held.cases)):
            raise UserError("No audit record says how long their cases were to be kept. Give --keep-years.")
        return cls(years or EVIDENCE_YEARS, {})


@dataclass(frozen=True)
class Plan:
    erasure: Erasure
    today: date
    until: dict[str, date]  # the last day of each case that stays
    has_sign_in: bool  # in the stack's own pool

    @classmethod
    def of(cls, target: Target, sub: str, retention: Retention) -> "Plan":
        held, zone = Holdings(target.db, sub), target.settings.zone
        today = utc_now().astimezone(zone).date()
        by_rule = {c.id: day for c in held.cases if (day := kept_until(c, retention.years, zone))}
        latest = {id: max(day, retention.stated.get(id, day)) for id, day in by_rule.items()}
        until = {id: day for id, day in latest.items() if day >= today}
        return cls(Erasure(held, until), today, until, bool(sign_in_of(target, sub)))

    @property
    def unfinished(self) -> dict[str, str]:
        """The kind of each case that stands in the way."""
        return {case.id: case.kind for case in self.erasure.held.cases if is_unfinished(case)}


def require_finished(target: Target, plan: Plan, advice: str = "Nothing was changed.") -> None:
    if unfinished := plan.unfinished:
        target.audit(f"{ERASE} refused", customer=plan.erasure.held.sub, open_cases=unfinished)
        listed = ", ".join(f"{id} ({kind})" for id, kind in unfinished.items())
        raise UserError(
            f"A customer cannot be erased while these are open: {listed}. Close them first. {advice}"
        )


def erase(target: Target, user: User, agreed: Plan, retention: Retention) -> Plan:
    """Gives the plan that it followed. The profile goes last, since it is what finds the rest."""
    _shut_out(target, user, agreed)
    followed, deleted = None, 0
    for _ in range(_PASSES):  # a request that began before they were disabled may still store something
        plan = Plan.of(target, user.sub, retention)
        _require_safe(target, plan, agreed)
        followed = followed or plan
        try:
            count = plan.erasure.carry_out()
        except ConditionFailed:  # staff changed a case, so it is judged again
            continue
        deleted += count
        if not count:
            break
    else:
        raise UserError(f"Their data keeps changing. Stop the ledger's feed for their accounts. {_AGAIN}")
    delete_sign_in(target, user.sub)
    target.audit(
        f"{ERASE} finished",
        customer=user.sub,
        alongside=[delete(customer_key(user.sub))],
        items=deleted,
        kept_until=followed.until,
    )
    return followed


def _shut_out(target: Target, user: User, plan: Plan) -> None:
    """The table alone stops a live token. With the name in it, a rerun finds them once the pool does not."""
    profile, ledgers = plan.erasure.held.profile, plan.erasure.ledgers
    record = partial(target.audit, ERASE, customer=user.sub, ledgers=ledgers, kept_until=plan.until)
    if profile is None:
        record(linked=[])
        return
    Customers(target.db).change(
        user.sub,
        lambda customer: replace(customer, disabled=True, username=user.name),
        lambda writes: record(alongside=writes, linked=profile.account_ids),
    )


def _require_safe(target: Target, plan: Plan, agreed: Plan) -> None:
    require_finished(target, plan, _AGAIN)
    if more := sorted(set(plan.erasure.ledgers) - set(agreed.erasure.ledgers)):
        raise UserError(f"The ledger of {', '.join(more)} would now go too, which was not agreed. {_AGAIN}")
    held, now = plan.erasure.held, utc_now()
    store = Conversations(target.db, held.sub, now)
    threads = (store.thread_in(i) for i in held.conversation_items if i["sk"].startswith("CONVERSATION#"))
    if any(thread and thread.lease and thread.lease.until > now for thread in threads):
        raise UserError(f"A question of theirs is being answered, which takes up to half a minute. {_AGAIN}")
