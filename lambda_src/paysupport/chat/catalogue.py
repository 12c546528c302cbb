"""The whole catalogue, with the bank's overrides."""

from importlib import import_module
from pathlib import Path

from paysupport.tools import all_tools
from paysupport.wording.catalogue import Catalogue

BUNDLED_OVERRIDES = Path(__file__).parent.parent / "wording" / "from_the_bank"


def load_catalogue(folder: str) -> Catalogue:
    """A message joins the catalogue when its module is imported, so this imports them all first."""
    all_tools()
    for module in ("chat.turn", "chat.handoffs", "wording.page"):
        import_module(f"paysupport.{module}")
    if not folder and not BUNDLED_OVERRIDES.exists():
        return Catalogue()
    from paysupport.wording.overrides import read_overrides  # a bank with none need not wait for polib

    return read_overrides(Path(folder) if folder else BUNDLED_OVERRIDES)
