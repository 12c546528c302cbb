"""An answer made of the facts that the model chose."""

from dataclasses import replace

from paysupport.agent.dispatcher import Dispatcher
from paysupport.agent.journal import Journal
from paysupport.agent.loop import FactLoop
from paysupport.chat import prompt
from paysupport.chat.accounts import AccountChoice
from paysupport.chat.across_accounts import AcrossAccounts
from paysupport.chat.answer import Answer, tool_context, turn_model
from paysupport.chat.cards import CardChoice
from paysupport.chat.composing import compose
from paysupport.chat.customer_words import asks_about_a_memo, speaks_of_anothers_account
from paysupport.chat.english import english
from paysupport.chat.grounding import Grounding
from paysupport.chat.grounding.left_out import periods_not_applied
from paysupport.chat.lease import TurnLease
from paysupport.chat.stock_replies import StockReply, StockWords, stock_phrases
from paysupport.chat.wording import TurnWords
from paysupport.wording.facts import Fact, card


def answer_from_facts(lease: TurnLease, message: str, journal: Journal) -> Answer:
    settings, conversation = lease.session.settings, lease.thread.conversation
    own_ids, default, earlier = (
        lease.session.customer.account_ids,
        conversation.account_id,
        conversation.recent,
    )
    context = tool_context(lease, message)
    grounding = Grounding(context, message, earlier)
    accounts = AccountChoice(own_ids, lease.accounts, default, english(message), earlier, context.ledger)
    dispatcher = Dispatcher(
        prompt.offered_tools(),
        context,
        default,
        settings.limits,
        ground=grounding,
        own_ids=own_ids,
        place=CardChoice(accounts),
    )
    across = AcrossAccounts(lease.accounts, default, dispatcher.fetched)
    loop = FactLoop(
        model=turn_model(lease, settings.model, guarded=bool(settings.guardrail_id)),
        system=prompt.instructions(settings, context.today),
        dispatcher=dispatcher,
        facts_of=across.facts,
        phrases=stock_phrases(),
        shows_memos=asks_about_a_memo(message),
        journal=journal,
        limits=settings.limits,
    )
    examples = [] if earlier else prompt.examples_for(message)
    choice = loop.run([*prompt.replay(earlier), loop.model.question(message)], examples)

    before, after = [], []
    is_told = any(isinstance(r, StockReply) and r.kind == "other_account" for r in dispatcher.results)
    if not is_told and (journal.account_overrides or speaks_of_anothers_account(message, own_ids)):
        before.append(Fact(StockWords.other_account()))
    if loop.shows_memos and any(result.memos() for result in dispatcher.results):
        after.append(Fact(TurnWords.memo_withheld(), card=card("note")))
    for period in periods_not_applied(
        english(message), [call for call, _ in dispatcher.fetched], context.today
    ):
        after.append(Fact(TurnWords.period_not_applied(period=period.spelled()), card=card("note")))
    return replace(compose(lease, choice, dispatcher, across, before, after), proposal=context.desk.proposal)
