"""How a turn reads when it leaves the conversation's own account, or covers several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from paysupport.agent.dispatcher import Fetched
from paysupport.agent.menu import Run
from paysupport.agent.results import Result
from paysupport.agent.tools import ACCOUNT, ACCOUNT_ID
from paysupport.audit.events import ToolCall
from paysupport.bank.conversations import Call
from paysupport.bank.money import Money
from paysupport.chat.wording import Accounts, account_name
from paysupport.tools.balance import AccountBalance, BalanceWords
from paysupport.wording.blocks import Block, Button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact
from paysupport.wording.spelling import spell_all


class AcrossWords(Wording):
    named = "{account_name}: {sentence}"
    title_label = "{title} · {account_name}"
    available = "Together, {accounts} have {amount} available."
    current = "Together, the current balances of {accounts} come to {amount}."
    left_out = "That total leaves out {accounts}."


@dataclass(frozen=True)
class AcrossAccounts:
    accounts: Accounts
    default: str
    fetched: Sequence[Fetched]  # grows as the turn goes on

    @property
    def account_ids(self) -> list[str]:
        """Those that the turn read, unless that is only the conversation's own."""
        read = list(dict.fromkeys(call.enforced[ACCOUNT_ID] for call, _ in self.fetched))
        return [] if read == [self.default] else read

    def facts(self, call: ToolCall, result: Result) -> list[Fact]:
        """Each says which account it is about, and its buttons stay on that account."""
        if not self.account_ids:
            return result.facts()
        account_id = call.enforced[ACCOUNT_ID]
        facts = [replace(f, card=f.card and _card_on(account_id, f.card)) for f in result.facts()]
        name = account_name(self.accounts, account_id)
        return [_named(name, fact) for fact in facts] if result.needs_account_named else facts

    def suggestions(self, call: ToolCall, result: Result) -> list[Button]:
        if not self.account_ids:
            return result.suggestions()
        return [_button_on(call.enforced[ACCOUNT_ID], each) for each in result.suggestions()]

    def completed(self, runs: list[Run]) -> list[Run]:
        """A model that asked about several accounts may not then leave one out."""
        said = {id(result) for result, _ in runs}
        tools = {call.tool for call, result in self.fetched if id(result) in said}
        covered = {(c.tool, c.enforced[ACCOUNT_ID]) for c, result in self.fetched if id(result) in said}
        return runs + [
            (result, self.facts(call, result)[:1])
            for call, result in self.fetched
            if call.tool in tools and (call.tool, call.enforced[ACCOUNT_ID]) not in covered
        ]

    def total(self) -> list[Fact]:
        """Of several balances: of money held, not borrowed, and never across currencies."""
        balances = {c.enforced[ACCOUNT_ID]: r for c, r in self.fetched if isinstance(r, AccountBalance)}
        held = {id: b for id, b in balances.items() if id in self.accounts and self._holds_money(id)}
        figure = "available" if all(each.available for each in held.values()) else "current"
        amounts: dict[str, Money] = {id: money for id, b in held.items() if (money := getattr(b, figure))}
        currency = next((amount.currency for amount in amounts.values()), "")
        added = [id for id, amount in amounts.items() if amount.currency == currency]
        if len(added) < 2:
            return []
        amount = Money(sum(amounts[id].minor for id in added), currency)
        left_out = self._names([id for id in balances if id not in added])
        caveats = [
            left_out and AcrossWords.left_out(accounts=left_out),
            BalanceWords.stale() if any(balances[id].stale for id in added) else "",
        ]
        return [Fact(AcrossWords[figure](accounts=self._names(added), amount=amount), caveats=caveats)]

    def calls(self) -> list[Call]:
        """As a model would make them again: once for all their accounts, which go by name."""
        made: list[tuple[Call, list[str]]] = []
        for call, _ in self.fetched:
            plain = Call(call.tool, {k: v for k, v in call.enforced.items() if k != ACCOUNT_ID})
            if all(plain != earlier for earlier, _ in made):
                made.append((plain, []))
            next(ids for earlier, ids in made if earlier == plain).append(call.enforced[ACCOUNT_ID])
        return [
            call if ids == [self.default] else Call(call.tool, call.arguments | {ACCOUNT: self._names(ids)})
            for call, ids in made
        ]

    def _holds_money(self, account_id: str) -> bool:
        return not self.accounts[account_id].is_borrowed

    def _names(self, account_ids: Sequence[str]) -> str:
        return spell_all(account_name(self.accounts, id) for id in account_ids)


def _named(name: str, fact: Fact) -> Fact:
    card = fact.card
    if card and fact.card_says_text:
        card = structs.replace(card, title=AcrossWords.title_label(title=card.title, account_name=name))
    return replace(fact, text=AcrossWords.named(account_name=name, sentence=fact.text), card=card)


def _card_on(account_id: str, card: Block) -> Block:
    rows = [structs.replace(row, ask=row.ask and _button_on(account_id, row.ask)) for row in card.rows]
    return structs.replace(card, rows=rows, more=card.more and _button_on(account_id, card.more))


def _button_on(account_id: str, button: Button) -> Button:
    return Button(button.label, button.lookup and structs.replace(button.lookup, account_id=account_id))
