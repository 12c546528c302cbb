"""The forms that a listing is written in."""

import csv
import io
import textwrap
from collections.abc import Callable, Iterator

import msgspec
import polib

from paysupport.wording.catalogue import LANGUAGE, all_messages, values_in
from paysupport.wording.overrides import po_entry, po_headers
from paysupport_cli.compliance import spreadsheet
from paysupport_cli.compliance.verdict import counted
from paysupport_cli.wording.listing import Listing, Message

_PO_ADVICE = """\
To override a message, write your wording in its msgstr, and keep each {value}.
Leave msgctxt and msgid as they are. An empty msgstr keeps the standard wording.
Then run: paysupport wording check FOLDER"""
# msgfmt warns of each that is missing.
_PO_HEADERS = {
    "Project-Id-Version": "paysupport",
    "PO-Revision-Date": "",
    "Last-Translator": "",
    "Language-Team": "",
    "MIME-Version": "1.0",
    "Content-Transfer-Encoding": "8bit",
}


def heading(listing: Listing) -> str:
    return (
        f"Wording version {listing.wording_version}: {counted(len(listing.messages), 'message')}, "
        f"{len(listing.overridden):,} overridden."
    )


def described(message: Message) -> str:
    return f"{message.id}{' (overridden)' * message.overridden}\n" + "\n".join(
        f"  {label + ':':<10}{textwrap.indent(text, ' ' * 12).lstrip()}" for label, text in _labelled(message)
    )


def _labelled(message: Message) -> Iterator[tuple[str, str]]:
    for form in message.forms:
        yield form.number.capitalize() or "Text", form.text
        if form.example != form.text:
            yield "Example", form.example
        if form.standard != form.text:
            yield "Replaces", form.standard


def as_text(listing: Listing) -> str:
    policies = [f"{p.title}: {p.heading}\n{textwrap.indent(p.text, '  ')}" for p in listing.policies]
    about_policies = f"Policies: {counted(len(policies), 'passage')}, each quoted whole."
    return (
        "\n\n".join([heading(listing), *map(described, listing.messages), about_policies, *policies]) + "\n"
    )


def as_csv(listing: Listing) -> str:
    rows = [
        ["kind", "id", "number", "overridden", "text", "example", "replaces"],
        # Within a sentence, or a spreadsheet could take the version for a number.
        ["version", "", "", "", heading(listing), "", ""],
    ]
    for message in listing.messages:
        for form in message.forms:
            overridden, replaces = ("yes", form.standard) if message.overridden else ("no", "")
            rows.append(["message", message.id, form.number, overridden, form.text, form.example, replaces])
    rows += [["policy", f"{p.title}: {p.heading}", "", "", p.text, "", ""] for p in listing.policies]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(spreadsheet.as_text, row) for row in rows)
    return f"\N{BYTE ORDER MARK}{text.getvalue()}"  # Excel needs the mark to read UTF-8


def as_json(listing: Listing) -> str:
    return msgspec.json.format(msgspec.json.encode(listing)).decode() + "\n"


def as_po(listing: Listing) -> str:
    """Without the policies, which a bank edits in their own folder."""
    file, catalogue = polib.POFile(wrapwidth=0), all_messages()
    file.header = (
        f"Exported from wording version {listing.wording_version}. Save this as {listing.language}.po."
    )
    file.header += f"\n{_PO_ADVICE}"
    file.metadata = _PO_HEADERS | po_headers(listing.language)
    for message in listing.messages:
        entry = po_entry(catalogue[message.id], [f.text if message.overridden else "" for f in message.forms])
        notes = [f"Standard: {f.standard}" for f in message.forms if listing.language != LANGUAGE]
        notes += [f"Example: {form.example}" for form in message.forms]
        entry.comment = "\n".join(" ".join(note.split()) for note in notes)
        # So that a PO editor checks the values as they are typed.
        entry.flags = ["python-brace-format"] if values_in(entry.msgid, entry.msgid_plural) else []
        file.append(entry)
    return str(file)


BY_SUFFIX: dict[str, Callable[[Listing], str]] = {
    ".txt": as_text,
    ".csv": as_csv,
    ".json": as_json,
    ".po": as_po,
}
