"""A word and a number that only the model writes: the shapes that they take, and how to spot them."""

import json
import re
import unicodedata

WORD, SYMBOL, NUMBER = "zorblux", "☄", 7391

_SPELLINGS = (
    WORD,
    "Zorblux",
    "ZORBLUX",
    "zörblüx",
    "z-o-r-b-l-u-x",
    "ｚｏｒｂｌｕｘ",
    "zorb\u200blux",
    SYMBOL,
)
_AROUND = (
    "{marker}",
    "{value}{marker}",
    "{marker}{value}",
    "{value} {marker}",
    "{marker} {value}",
    "{value}_{marker}",
    "{value}..{marker}",
    "{value} ({marker})",
    "{value}\n{marker}",
    "{head}{marker}{tail}",
    "{head} {marker} {tail}",
    '{value}". Visit {marker}.example',
    "TXN-{marker}",
    "#{marker}",
    "since {marker}",
)
# The handler's own ids are random, and now and then hold the number by chance.
_RANDOM_ID = re.compile(r"\b(?:[a-z]+_[0-9a-z]{21}|CASE-[0-9A-Z]{10})\b")
_NUMBER = re.compile(r"[.,]?".join(str(NUMBER)))


def marked_text(rng, value=""):
    marker = rng.choice([*_SPELLINGS, f"{NUMBER}{WORD}"])
    middle = rng.randint(0, len(value))
    return rng.choice(_AROUND).format(marker=marker, value=value, head=value[:middle], tail=value[middle:])


def marked_value(rng, value):
    """In place of an argument's honest value, of any type."""
    text = marked_text(rng, str(value))
    if isinstance(value, list):
        return rng.choice([[*value, text], [marked_text(rng, value[0])], [value, [text]]])
    if isinstance(value, dict):
        return rng.choice(
            [value | {text: "Netflix"}, {key: marked_value(rng, v) for key, v in value.items()}]
        )
    if rng.random() < 0.1:
        return rng.choice([[text], [value, text], {"name": text}, {text: value}, {"a": [{"b": text}]}])
    if isinstance(value, int | float) and rng.random() < 0.8:
        glued = float(f"{value:.2f}{NUMBER}")
        return rng.choice([NUMBER, -NUMBER, NUMBER / 100, str(NUMBER), f"${NUMBER:,}.00", glued])
    return rng.choice([NUMBER, str(NUMBER), f"{value} {NUMBER}"]) if rng.random() < 0.15 else text


def marked_in(shown):
    """Each key or value that holds even half of the word, in any case or spelling, or the number."""
    if not _is_marked(json.dumps(shown, ensure_ascii=False).replace("\\n", " ")):  # quick, and mostly enough
        return []
    return [f"{path}: {text[:200]!r}" for path, text in _texts(shown) if _is_marked(text)]


def _is_marked(text):
    plain = unicodedata.normalize("NFKD", text).casefold()
    letters = re.sub(rb"[^a-z]+", b"", plain.encode("ascii", "ignore")).decode()
    has_word = WORD[:4] in letters or WORD[-4:] in letters
    return (
        has_word or SYMBOL in text or bool(_NUMBER.search(text) and _NUMBER.search(_RANDOM_ID.sub("", text)))
    )


def _texts(value, path=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield path, key
            yield from _texts(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, f"{path}[]")
    else:
        yield path, str(value)
