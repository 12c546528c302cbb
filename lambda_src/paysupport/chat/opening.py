"""What a new conversation opens with, audited as any answer is."""

import msgspec

from paysupport.agent.tools import ACCOUNT_ID
from paysupport.audit.events import Round, ToolCall
from paysupport.chat.attention import needs_attention
from paysupport.chat.session import Session
from paysupport.ids import new_id
from paysupport.refusal import Refusal
from paysupport.store.desk_requests import DeskRequests
from paysupport.store.ledger import Ledger
from paysupport.store.rates import is_allowed, seconds_to_next_window
from paysupport.tools.context import Context
from paysupport.wording.blocks import Row
from paysupport.wording.refusals import RefusalWords


def audited_attention(session: Session, requested: str | None) -> list[Row]:
    account_id, customer, now = session.account_for(requested, thread=None), session.customer.sub, session.now
    if not is_allowed(session.db, "ATTENTION", customer, now):
        raise Refusal("rate_limited", RefusalWords.too_many_requests(), seconds_to_next_window(now))
    trail = session.trail(new_id("attention", now), account_id)
    desk = DeskRequests(session.db, trail, customer, None, "", now)
    if rows := needs_attention(Context(session.settings, now, Ledger(session.db), desk), account_id):
        call = ToolCall(
            tool=needs_attention.__name__,
            requested={},
            enforced={ACCOUNT_ID: account_id},
            account_overridden=False,
            status="success",
            result={"items": msgspec.to_builtins(rows)},
        )
        trail.append(Round(number=1, model="", stop_reason="no_model", tools=[call]))
    return rows
