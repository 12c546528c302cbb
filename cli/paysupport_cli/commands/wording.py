"""`paysupport wording`: all that the assistant can say, and a bank's overrides of it."""

import os
from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from typer import Argument, BadParameter, Option, Typer

from paysupport.languages import ENGLISH, translated
from paysupport.settings import Settings
from paysupport.wording.overrides import override_files
from paysupport_cli.compliance.files import whole_or_nothing
from paysupport_cli.errors import UserError
from paysupport_cli.options import AsJson
from paysupport_cli.terminal import print_json, say
from paysupport_cli.wording import formats
from paysupport_cli.wording.listing import Listing, list_wording

app = Typer(help="List what the assistant can say, and check a bank's own wording.", no_args_is_help=True)


def _not_blank(folder: str | None) -> str | None:
    """An unset shell variable must not pass the standard wording off as the bank's."""
    if folder is not None and not folder.strip():
        raise BadParameter("it is blank. Name a folder.")
    return folder


WordingFolder = Annotated[
    str | None,
    Option(
        metavar="DIR",
        callback=_not_blank,
        help="Apply the overrides in DIR, such as en.po. By default, PAYSUPPORT_WORDING_FOLDER.",
    ),
]
PolicyFolder = Annotated[
    str | None,
    Option(
        metavar="DIR",
        callback=_not_blank,
        help="List these policies. By default PAYSUPPORT_POLICY_FOLDER, or else the demo's.",
    ),
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="Such as es. By default the first of PAYSUPPORT_LANGUAGES, or else en."),
]
Out = Annotated[
    Path | None,
    Option(metavar="FILE", help="Write FILE.txt, FILE.csv or FILE.json; or en.po, to edit into overrides."),
]


@app.command()
def export(
    wording_folder: WordingFolder = None,
    policy_folder: PolicyFolder = None,
    out: Out = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    as_json: AsJson = False,
    language: Language = None,
) -> None:
    """Write every message with an example, and every policy passage, for compliance to approve."""
    if out and as_json:
        raise UserError("--json prints. To write JSON to a file, give --out FILE.json alone.")
    if out and out.suffix.lower() not in formats.BY_SUFFIX:
        raise UserError(f"{out} must end in one of {', '.join(formats.BY_SUFFIX)}, which sets its format.")
    listing = _listing(language, wording_folder, policy_folder)
    # Saved under another language's name, it would be said to that language's customers.
    if out and out.suffix == ".po" and out.stem in {ENGLISH, *translated()} - {listing.language}:
        raise UserError(f"{out.name} is for another language. Add --language {out.stem}.")
    if out:
        with whole_or_nothing(out, force=force) as file:
            file.write(formats.BY_SUFFIX[out.suffix.lower()](listing).encode())
        say(f"Wrote {out}. {formats.heading(listing)}")
    elif as_json:
        print_json(listing)
    else:
        say(formats.as_text(listing).rstrip())


@app.command()
def check(
    folder: Annotated[str, Argument(callback=_not_blank, help="The folder that holds en.po, es.po or both.")],
) -> None:
    """Check a bank's overrides as synthesis does, and show each with an example."""
    listings = {file.name: _listing(file.stem, folder) for file in override_files(Path(folder))}
    for name, listing in listings.items():
        if len(listings) > 1:
            say(f"{name}\n", "bold")
        _show_overrides(listing)


def _show_overrides(listing: Listing) -> None:
    for message in listing.overridden:
        say(f"{formats.described(message)}\n")
    say(formats.heading(listing), "green")
    if not listing.overridden:
        say("Nothing would change. An override goes in msgstr, not in msgid.", "yellow")


def _listing(language: str | None, wording_folder: str | None, policy_folder: str | None = None) -> Listing:
    settings = Settings.from_environment(os.environ)
    settings = replace(
        settings,
        wording_folder=wording_folder or settings.wording_folder,
        policy_folder=policy_folder or settings.policy_folder,
        languages=(language,) if language else settings.languages,
    )
    return list_wording(settings, settings.languages[0])
