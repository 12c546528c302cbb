"""Keeps a folder's snapshot and journal so that a process killed at any moment loses nothing."""

from pathlib import Path

from paysupport_cli.errors import UserError
from paysupport_cli.sandbox import snapshot
from paysupport_cli.sandbox.journal import replayed
from paysupport_cli.sandbox.snapshot import Snapshot


class SavedState:
    """Only the process that has the folder's lock may use it."""

    def __init__(self, folder: Path) -> None:
        self.journal = folder / "journal.jsonl"
        self._snapshot = folder / "sandbox.json"
        self._next = folder / "sandbox.next"  # a whole snapshot, which already has the journal in it

    def read(self) -> Snapshot | None:
        if self._next.exists():
            self._take_up_the_next()
        if not self._snapshot.exists():
            return None
        saved = snapshot.read(self._snapshot)
        return replayed(saved, self.journal) if self.journal.exists() else saved

    def write(self, state: Snapshot) -> None:
        """It takes the place of both files."""
        try:
            snapshot.write(state, self._next)
        except OSError as error:
            raise UserError(f"Cannot save {self._snapshot}: {error.strerror}.") from None
        self._take_up_the_next()

    def _take_up_the_next(self) -> None:
        self.journal.unlink(missing_ok=True)
        self._next.replace(self._snapshot)
