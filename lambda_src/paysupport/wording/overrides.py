"""Reads a bank's own wording from a gettext PO file, and refuses any that could not be said as it stands."""

import difflib
import gettext
import io
from collections.abc import Iterable
from pathlib import Path

import polib

from paysupport.settings import SettingsError
from paysupport.wording.catalogue import LANGUAGE, PLACEHOLDER, Catalogue, Wording, all_messages

FILE_NAME = f"{LANGUAGE}.po"
ENGLISH_HEADERS = {
    "Language": LANGUAGE,
    "Content-Type": "text/plain; charset=UTF-8",
    "Plural-Forms": "nplurals=2; plural=(n != 1);",
}


def read_overrides(folder: Path) -> Catalogue:
    if [file.name for file in folder.glob("*.po")] != [FILE_NAME]:
        raise SettingsError(f"wording_folder: {folder} must hold {FILE_NAME}, and no other .po file")
    try:
        given = polib.pofile((folder / FILE_NAME).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise SettingsError(f"wording_folder: {FILE_NAME} is not saved as UTF-8") from None
    except OSError as error:
        raise SettingsError(f"wording_folder: {FILE_NAME} cannot be read: {error}") from None

    checked, messages = polib.POFile(), all_messages()
    checked.metadata = dict(ENGLISH_HEADERS)
    for entry in given:
        name = entry.msgctxt or entry.msgid
        forms = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        if entry.obsolete or not any(forms):
            continue
        if name not in messages:
            hint = "".join(f" Did you mean {n}?" for n in difflib.get_close_matches(name, messages, n=1))
            raise _refused(name, f"is not a message.{hint}")
        if entry.fuzzy:
            raise _refused(name, "is marked fuzzy. Review it and remove the mark.")
        if checked.find(name, by="msgctxt"):
            raise _refused(name, "is given twice.")
        _check(messages[name], forms)
        # Under today's English, so that an override outlives a release that rewords the original.
        checked.append(po_entry(messages[name], forms))
    return Catalogue(gettext.GNUTranslations(io.BytesIO(checked.to_binary())))


def po_entry(message: Wording, forms: list[str]) -> polib.POEntry:
    if len(message.forms) == 1:
        return polib.POEntry(msgctxt=message.id, msgid=message.value, msgstr=forms[0])
    singular, plural = message.forms
    by_number = dict(enumerate(forms))
    return polib.POEntry(msgctxt=message.id, msgid=singular, msgid_plural=plural, msgstr_plural=by_number)


def _check(message: Wording, forms: list[str]) -> None:
    if len(forms) != len(message.forms):
        wanted = "one msgstr" if len(message.forms) == 1 else "msgstr[0] and msgstr[1]"
        raise _refused(message.id, f"needs {wanted}.")
    for original, text in zip(message.forms, forms, strict=True):
        if not text.strip():
            raise _refused(message.id, "is blank.")
        if not all(character.isprintable() or character.isspace() for character in text):
            raise _refused(message.id, "holds a control character.")
        if set(PLACEHOLDER.sub("", text)) & set("{}"):
            raise _refused(message.id, "has a brace that is not part of a value's name, such as {amount}.")
        if unknown := _values(text) - _values(*message.forms):
            known = _listed(_values(*message.forms)) or "none"
            raise _refused(message.id, f"has no value {_listed(unknown)}. Its values: {known}.")
        if missing := _values(original) - _values(text):
            raise _refused(message.id, f"leaves out {_listed(missing)}.")


def _values(*texts: str) -> set[str]:
    return {name for text in texts for _, name in PLACEHOLDER.findall(text)}


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"{{{name}}}" for name in sorted(names))


def _refused(name: str, problem: str) -> SettingsError:
    return SettingsError(f"wording_folder: in {FILE_NAME}, {name!r} {problem}")
