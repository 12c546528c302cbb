"""A bank's overrides, as someone would type them."""

import json


def po(overrides):
    """Each value is a text, or a tuple of a singular and a plural."""
    lines = []
    for id, text in overrides.items():
        lines += [f'msgctxt "{id}"', 'msgid "The English of some release"']
        if isinstance(text, str):
            lines += [f"msgstr {_quoted(text)}", ""]
        else:
            forms = [f"msgstr[{number}] {_quoted(form)}" for number, form in enumerate(text)]
            lines += ['msgid_plural "Its plural"', *forms, ""]
    return "\n".join(lines)


def save(folder, content, name="en.po"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)
