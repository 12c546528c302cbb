"""Answers from the bank's own policies."""

from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from paysupport.agent.results import FactSheet
from paysupport.agent.tools import tool
from paysupport.audit.gaps import Gap
from paysupport.bank.policies import Passage, passages
from paysupport.bank.policy_search import PolicyIndex, glossed
from paysupport.languages import ENGLISH, translated
from paysupport.settings import SettingsError
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue
from paysupport.tools.reading import resolve_period
from paysupport.tools.wording import fitted
from paysupport.wording.catalogue import Wording, in_use
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import spell_range

_BUNDLED = Path(__file__).parent.parent / "policies"
_WINDOWS = 4  # in one passage


class PolicyWords(Wording):
    unknown = "I don't know: I found nothing about that in our policies."
    offer_person = "If you'd like, I can put you in touch with a person."
    source = "Source: {source}"
    section = "{title}, {heading}"
    section_label = "{title} · {heading}"
    wait = (
        "Counting from {start}, {count} business day brings you to {dates}{passed}.",
        "Counting from {start}, {count} business days bring you to {dates}{passed}.",
    )
    wait_range = "Counting from {start}, {fewest} to {count} business days means {dates}{passed}."
    passed = ", which has passed"
    explanation = "I searched the bank's written policies."


class Window(Struct, frozen=True, kw_only=True):
    min_business_days: int
    max_business_days: int
    expected_from: date | None = None  # these three need a day to count from
    expected_by: date | None = None
    passed: bool | None = None

    def say(self, since: date) -> str:
        assert self.expected_from and self.expected_by
        return (PolicyWords.wait if self.expected_from == self.expected_by else PolicyWords.wait_range)(
            start=since,
            fewest=self.min_business_days,
            count=self.max_business_days,
            dates=spell_range(self.expected_from, self.expected_by),
            passed=PolicyWords.passed() if self.passed else "",
        )


class Citation(Struct, frozen=True, kw_only=True):
    title: str
    heading: str
    text: str
    windows: list[Window]

    def fact(self, since: date | None) -> Fact:
        """A passage is quoted whole, since a sentence without its exceptions could be false."""
        source, label = (
            self.title if self.heading == self.title else message(title=self.title, heading=self.heading)
            for message in (PolicyWords.section, PolicyWords.section_label)
        )
        dates = [window.say(since) for window in self.windows] if since else []
        return Fact(
            "\n".join([self.text, *dates, PolicyWords.source(source=source)]),
            card=card("policy", title=label, quote=self.text, notes=dates),
            card_says_text=True,
        )


class PolicyAnswer(FactSheet, kw_only=True):
    needs_account_named: ClassVar[bool] = False

    passages: list[Citation]
    since: date | None

    @property
    def gap(self) -> Gap | None:
        return None if self.passages else "no_policy"

    def facts(self) -> list[Fact]:
        unknown = Fact(f"{PolicyWords.unknown()} {PolicyWords.offer_person()}", card=card("offer_person"))
        return [passage.fact(self.since) for passage in self.passages] or [unknown]

    def explain(self) -> str:
        return PolicyWords.explanation()


@tool
def search_policy(
    context: Context,
    account_id: str,
    query: Annotated[str, Meta(max_length=2_000), Clue.POLICY_TOPIC],
    since: Annotated[str, Meta(max_length=60, description="day a wait began"), Clue.PERIOD] = "",
) -> PolicyAnswer:
    """General rules, timings and costs."""
    start = _wait_began(context, since) if since else None
    found = policy_index(context.settings.policy_folder).search(query)
    cited = [_cite(passage, start, context) for passage in found]
    return fitted(context, len(cited), lambda rows: PolicyAnswer(passages=cited[:rows], since=start))


def _wait_began(context: Context, since: str) -> date:
    """A wait that began "last week" may have begun on its last day."""
    period = resolve_period(context, since)
    runs_until_now = since.lower().startswith("since") or (".." in since and period.end == context.today)
    return period.start if runs_until_now and period.start else period.end


def _cite(passage: Passage, since: date | None, context: Context) -> Citation:
    language = policy_index(context.settings.policy_folder).written_in
    waits = glossed(passage, language).windows()[:_WINDOWS]
    return Citation(
        title=passage.title,
        heading=passage.heading,
        text=passage.text,
        windows=[_window(fewest, most, since, context) for fewest, most in waits],
    )


def _window(fewest: int, most: int, since: date | None, context: Context) -> Window:
    if since is None:
        return Window(min_business_days=fewest, max_business_days=most)
    earliest, latest = (context.calendar.add_business_days(since, days) for days in (fewest, most))
    return Window(
        min_business_days=fewest,
        max_business_days=most,
        expected_from=earliest,
        expected_by=latest,
        passed=latest < context.today,
    )


def policy_index(folder: str) -> PolicyIndex:
    """In the current language, or in English if the folder has no translation."""
    return _index(Path(folder) if folder else _BUNDLED, in_use().language)


def policy_documents(folder: Path, language: str) -> list[Path]:
    """A translation is in a folder named for its language, such as `es`. All the rest is English."""

    def language_of(file: Path) -> str:
        first = file.relative_to(folder).parts[0]
        return first if first in translated() else ENGLISH

    return sorted(file for file in folder.rglob("*.md") if language_of(file) == language)


@cache
def _index(folder: Path, language: str) -> PolicyIndex:
    written_in = language if policy_documents(folder, language) else ENGLISH
    if not (files := policy_documents(folder, written_in)):
        raise SettingsError(f"policy_folder: there is no .md file in {folder}")
    found = (passage for file in files for passage in passages(_read(file), file.stem))
    return PolicyIndex(found, written_in, asked_in=language)


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SettingsError(f"policy_folder: {file.name} is not saved as UTF-8") from None
