"""An answer made of the facts that the model chose."""

from paysupport.agent.dispatcher import Dispatcher
from paysupport.agent.journal import Journal
from paysupport.agent.loop import Choice, FactLoop
from paysupport.agent.tools import ACCOUNT_ID
from paysupport.bank.conversations import Call
from paysupport.chat import customer_words, prompt
from paysupport.chat.answer import Answer, sources_of, tool_context, turn_model
from paysupport.chat.grounding import Grounding
from paysupport.chat.lease import TurnLease
from paysupport.chat.stock_replies import StockReply, StockWords, stock_phrases
from paysupport.chat.wording import TurnWords, apology
from paysupport.wording.facts import Fact, blocks_of, card, references_of


def answer_from_facts(lease: TurnLease, message: str, journal: Journal) -> Answer:
    settings, conversation = lease.session.settings, lease.thread.conversation
    context = tool_context(lease, message)
    grounding = Grounding(context, conversation.account_id, message, conversation.recent)
    dispatcher = Dispatcher(
        prompt.offered_tools(), context, conversation.account_id, settings.limits, ground=grounding
    )
    loop = FactLoop(
        model=turn_model(lease, settings.model, guarded=bool(settings.guardrail_id)),
        system=prompt.instructions(settings, context.today),
        dispatcher=dispatcher,
        phrases=stock_phrases(),
        shows_memos=customer_words.asks_about_a_memo(message),
        journal=journal,
        limits=settings.limits,
    )
    choice = loop.run([*prompt.replay(conversation.recent, message), loop.model.question(message)])

    results = [result for result in dispatcher.results if not isinstance(result, StockReply)]
    stock = [result for result in dispatcher.results if isinstance(result, StockReply)]
    if results:
        runs = [*_found(choice, stock), _left_undone(dispatcher)]
        if loop.shows_memos and any(result.memos() for result in results):
            runs.append([Fact(TurnWords.memo_withheld(), card=card("note"))])
        own_ids = lease.session.customer.account_ids
        is_about_another = journal.account_overrides or customer_words.speaks_of_anothers_account(
            message, own_ids
        )
        if is_about_another and not any(reply.kind == "other_account" for reply in stock):
            runs.insert(0, [Fact(StockWords.other_account())])
    else:
        runs = [reply.facts() for reply in stock] or [
            [_nothing_found(choice, dispatcher, settings.bank_phone)]
        ]
    return Answer(
        outcome=choice.outcome,
        proposal=context.desk.proposal,
        results=results,
        sources=sources_of(dispatcher, results),
        references=references_of(runs),
        calls=[
            Call(call.tool, {name: value for name, value in call.enforced.items() if name != ACCOUNT_ID})
            for call, _ in dispatcher.fetched
        ],
        declined=not results and not all(reply.is_small_talk for reply in stock),
        needs_account_named=not conversation.account_named and any(r.needs_account_named for r in results),
    ).then(*blocks_of(runs))


def _found(choice: Choice, stock: list[StockReply]) -> list[list[Fact]]:
    """A proposal or a handoff comes first, and any refusal last."""
    found = [(result, facts) for result, facts in choice.runs if result not in stock]
    found.sort(key=lambda run: not (run[0] and run[0].final))
    unfinished = [] if choice.outcome == "answered" else [[Fact(TurnWords.unfinished())]]
    return [*unfinished, *(facts for _, facts in found), *(reply.beside_an_answer() for reply in stock)]


def _left_undone(dispatcher: Dispatcher) -> list[Fact]:
    reasons = (
        TurnWords.ask_again() if refusal.code == "after_a_memo" else refusal.for_customer
        for refusal in dispatcher.refusals.values()
    )
    return [Fact(reason) for reason in dict.fromkeys(reasons) if reason]


def _nothing_found(choice: Choice, dispatcher: Dispatcher, phone: str) -> Fact:
    if explained := _left_undone(dispatcher):
        return explained[0]
    codes = {each.code for each in dispatcher.refusals.values()}
    if choice.outcome == "no_choice" and codes == {"unknown_tool"}:  # it wanted an ability that we lack
        return Fact(StockWords.other_banking(abilities=StockWords.abilities()), card=card("offer_person"))
    if choice.outcome == "no_choice" and "tool_failed" not in codes:
        return Fact(StockWords.unclear(abilities=StockWords.abilities()))
    return Fact(apology(choice.outcome, phone))
