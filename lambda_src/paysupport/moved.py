"""Names that an earlier release had elsewhere. Programs that import them keep working."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_MODULES = {
    "agent.checks": "prose.figures",
    "agent.checks.compare": "prose.figures.compare",
    "agent.checks.evidence": "prose.figures.evidence",
    "agent.checks.figures": "prose.figures.finding",
    "agent.checks.tense": "prose.figures.tense",
    "agent.checks.text": "prose.figures.text",
    "agent.checks.tokens": "prose.figures.tokens",
    "agent.checks.vocabulary": "prose.figures.vocabulary",
    "agent.judge": "prose.judge",
    "chat.balance_labels": "prose.balance_labels",
    "chat.checks": "prose.checks",
    "chat.claim": "chat.lease",
    "chat.cues": "chat.customer_words",
    "chat.deeds": "prose.action_words",
    "chat.false_claims": "prose.false_claims",
    "chat.grounds": "prose.overreach",
    "chat.phishing": "prose.phishing",
    "store.desk": "store.desk_requests",
}
_NAMES = {
    "agent.loop.Ending": "prose.loop.Ending",
    "agent.loop.Loop": "prose.loop.Loop",
    "agent.loop.REWRITE": "prose.loop.REWRITE",
    "agent.loop.version_of": "prose.loop.version_of",
    "bank.calendar.spell_date": "wording.spelling.spell_date",
    "chat.answer.ask_the_model": "prose.answer.ask_the_model",
    "chat.claim.Claim": "chat.lease.TurnLease",
    "chat.claim.claim_turn": "chat.lease.lease_turn",
    "chat.cues.handoff_cue": "chat.customer_words.handoff_reason",
    "chat.deeds.Deed": "prose.action_words.BankAction",
    "chat.deeds.DEEDS": "prose.action_words.BANK_ACTIONS",
    "chat.prompt.SYSTEM": "prose.prompt.SYSTEM",
    "chat.prompt.history": "prose.prompt.history",
    "chat.prompt.prompt_version": "prose.prompt.prompt_version",
    "chat.prompt.system_prompt": "prose.prompt.system_prompt",
    "chat.wording.answer_or_apology": "prose.answer.answer_or_apology",
    "chat.wording.is_apology": "prose.answer.declines",
    "chat.wording.names_account": "prose.answer.names_account",
    "store.desk.Desk": "store.desk_requests.DeskRequests",
}
_ROOT = "paysupport."


def forward_old_names(module_name: str) -> None:
    """Makes a module fetch what has left it, on first use."""
    old = module_name.removeprefix(_ROOT)

    def find(name: str) -> object:
        if moved_to := _NAMES.get(f"{old}.{name}"):
            module, _, new_name = moved_to.rpartition(".")
            return getattr(import_module(_ROOT + module), new_name)
        if old in _MODULES and f"{old}.{name}" not in _MODULES:
            return getattr(import_module(_ROOT + _MODULES[old]), name)
        raise AttributeError(f"module {module_name!r} has no attribute {name!r}")

    vars(sys.modules[module_name])["__getattr__"] = find


class _OldModules:
    """An importer whose modules are empty, and forward every name."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(_ROOT) or name.removeprefix(_ROOT) not in _MODULES:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        forward_old_names(module.__name__)


def keep_old_modules_importable() -> None:
    # First, or a folder of stale bytecode would pass for an old package.
    sys.meta_path.insert(0, _OldModules())
