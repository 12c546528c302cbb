"""What an action's tool gives back: a proposal, or the reason that there is none."""

from typing import ClassVar

import msgspec

from paysupport.actions.orders import OrderTerms
from paysupport.agent.results import FactSheet, Quoted, Result
from paysupport.store.cases import Cases
from paysupport.store.desk_requests import AlreadyProposed
from paysupport.tools.context import Context
from paysupport.tools.wording import paragraphs, sentences
from paysupport.wording.blocks import Block, Button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact


class OfferWords(Wording):
    how_to_confirm = "Nothing has changed yet. Choose {button} to go ahead, or Cancel to drop it."
    by_staff = "Our team does this by hand, so it won't happen at once."
    one_at_a_time = (
        "I can set up one thing at a time, so this leaves out: {title}. "
        "Once you have confirmed or canceled, ask me for that next."
    )
    explanation = "I checked the bank's records, and your earlier requests."


def offer_block(title: str, summary: str, confirm_label: str) -> Block:
    text = paragraphs(summary, OfferWords.how_to_confirm(button=confirm_label))
    return Block("proposal", text, title=title, quote=summary)


class _AboutAnAction(FactSheet, kw_only=True):
    final: ClassVar[bool] = True

    buttons: tuple[Button, ...] = ()

    def suggestions(self) -> list[Button]:
        return list(self.buttons)

    def explain(self) -> str:
        return OfferWords.explanation()


class Offered(_AboutAnAction, kw_only=True):
    title: str
    proposal: Quoted
    confirm_label: str

    def facts(self) -> list[Fact]:
        block = offer_block(self.title, str(self.proposal), self.confirm_label)
        return [Fact(block.text, card=block, card_says_text=True)]


class NotOffered(_AboutAnAction, kw_only=True):
    """Says why not, or asks for what is missing."""

    told: Quoted

    def facts(self) -> list[Fact]:
        return [Fact(str(self.told))]


def not_offered(told: str, *buttons: Button) -> NotOffered:
    return NotOffered(told=Quoted(told), buttons=buttons)


def offer(context: Context, account_id: str, terms: OrderTerms, summary: str) -> Result:
    """`summary` says exactly what will happen, and what it costs."""
    earlier = Cases(context.desk.db).orders(account_id, terms.subject)
    if obstacle := terms.obstacle(context, account_id, earlier):
        return not_offered(obstacle)
    is_by_hand = terms.kind not in context.settings.core_actions
    if is_by_hand and not terms.needs_a_decision(context, account_id, earlier):
        summary = sentences(summary, OfferWords.by_staff())
    title = terms.words["title_label"]()
    try:
        proposal = context.desk.propose_action(
            kind=terms.kind,
            account_id=account_id,
            terms=msgspec.to_builtins(terms),
            subject=terms.subject,
            summary=summary,
            title=title,
            confirm_label=terms.words["confirm_label"](),
            needs_recent_sign_in=terms.needs_recent_sign_in,
        )
    except AlreadyProposed:
        return not_offered(OfferWords.one_at_a_time(title=title))
    return Offered(title=title, proposal=Quoted(proposal.summary), confirm_label=proposal.confirm_label)
