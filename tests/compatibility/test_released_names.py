"""A program written against an earlier release still imports and runs. See paysupport/moved.py."""

import inspect
from datetime import date
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from paysupport.agent.tools import Tool
from paysupport.chat import safeguards
from paysupport.chat.answer import Answer
from paysupport.tools.charges import review_charges
from paysupport.tools.policy import search_policy
from tests.prose.scenes import ACCOUNT, CONTEXT

RENAMED = {"claim": "lease"}  # arguments that `moved` translates, whose calls are tested below


def released():
    """(module, name, signature), of which the last two may be empty."""
    for path in sorted(Path(__file__).parent.glob("names-*.txt")):
        for line in path.read_text().splitlines()[1:]:
            if not line.startswith(" "):
                module, line = line, ""
            name, bracket, rest = line.strip().partition("(")
            yield module, name, bracket + rest


def find(module, name):
    found = import_module(module)
    for part in filter(None, name.split(".")):
        is_field = inspect.isclass(found) and part in getattr(found, "__dataclass_fields__", ())
        found = None if is_field else getattr(found, part)
    return found.function if isinstance(found, Tool) else found


def check_calls(old, function):
    """Raises TypeError unless the shortest call, and the longest by position and by name, still fit."""
    defined = {}
    exec(f"def old{old.replace('=', '=0')}: pass", defined)
    before = [p for p in inspect.signature(defined["old"]).parameters.values() if "VAR" not in p.kind.name]
    now = inspect.signature(function)
    name_of = {p.name: p.name if p.name in now.parameters else RENAMED.get(p.name, p.name) for p in before}
    for given in (before, [p for p in before if p.default is p.empty]):
        in_order = [name_of[p.name] for p in given if p.kind != p.KEYWORD_ONLY]
        named = {name_of[p.name]: None for p in given if p.kind == p.KEYWORD_ONLY}
        if list(now.bind(*in_order, **named).arguments)[: len(in_order)] != in_order:
            raise TypeError("its arguments have other names, or another order")


def test_every_released_name_is_there_and_takes_the_same_calls():
    broken, names = [], list(released())
    for module, name, signature in names:
        try:
            found = find(module, name)
            if signature:
                check_calls(signature, found)
        except (ImportError, AttributeError, TypeError) as error:
            broken.append(f"{module} {name}: {error}")
    assert len(names) > 2_000
    assert broken == []


@pytest.mark.parametrize("changed", [lambda a: 0, lambda b, a: 0, lambda a, c=0: 0, lambda a, b: 0])
def test_the_check_notices_a_changed_signature(changed):
    with pytest.raises(TypeError):
        check_calls("(a, b=)", changed)


def test_constants_keep_their_values():
    from paysupport.bank.cases import DISPUTE_REASONS
    from paysupport.bank.currencies import SYMBOLS
    from paysupport.bank.periods import ALL_TIME
    from paysupport.chat.actions import EXPIRED
    from paysupport.chat.wording import IF_AT_RISK, OFFER_PERSON

    assert (DISPUTE_REASONS["duplicate"], SYMBOLS["GBP"]) == ("you were charged twice", "£")
    assert (ALL_TIME, OFFER_PERSON) == ("in this account's history", "Would you like to talk to a person?")
    assert EXPIRED.startswith("That proposal has expired")
    assert "call us now on 555." in IF_AT_RISK.format(phone="555")


def test_an_old_path_gives_the_same_objects_and_no_others():
    from paysupport.agent.checks import unsupported
    from paysupport.chat.claim import Claim

    assert unsupported is import_module("paysupport.prose.figures").unsupported
    assert Claim is import_module("paysupport.chat.lease").TurnLease
    for module in ("paysupport.chat.claim", "paysupport.chat.wording"):
        assert not hasattr(import_module(module), "never_released")


def test_a_lease_can_still_be_passed_as_a_claim():
    lease = SimpleNamespace(
        session=None, thread=SimpleNamespace(conversation=SimpleNamespace(last_action_id=""))
    )
    answer = Answer("Hello")
    assert safeguards.typed_decision(claim=lease, message="yes") is None
    assert safeguards.with_help(answer, claim=lease, message="Hi") is answer
    assert safeguards.with_reminder(answer, claim=lease) is answer


def test_the_parts_of_a_result_still_say_themselves():
    fees = review_charges.function(CONTEXT, ACCOUNT.id, focus="fees").sections[0]
    assert "\n7. Feb 18, 2026: Foreign Transaction Fee, $1.47" in fees.say(first_number=7)
    passage = search_policy.function(
        CONTEXT, ACCOUNT.id, "how long does a refund take", "2026-03-09"
    ).passages[0]
    said = passage.say(since=date(2026, 3, 9))
    assert said.startswith(passage.text) and "Mar 16, 2026" in said and "Source: Refunds" in said
