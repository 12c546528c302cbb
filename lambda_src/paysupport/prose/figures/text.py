"""A draft as its reader sees it: without markup, invisible characters or look-alike letters."""

import re
import unicodedata

_LOOK_ALIKES = str.maketrans(
    "‐‑‒–—―−‘’ʼ“”。⁄АВСЕНКМОРТХасеіорѕухΑΒΕΙΚΜΝΟΡΤΧο",
    "-------'''\"\"./ABCEHKMOPTXaceiopsyxABEIKMNOPTXo",
)
_MARKUP = re.compile(r"[*`~\\]|(?<!\w)_+|_+(?!\w)")
_LIST_MARK = re.compile(r"[-+•#> ]*(?:\(?(\d\d?)[.)] |(?<= ))")
_SPELLED_DOT = re.compile(r"(?<=\w)(?: ?[\[(](?:\.|dot)[\])] ?| dot | \. ?(?=com|net|org))(?=\w)")
_SENTENCE_END = re.compile(r'(?<=[.!?])(?<![ap]\.m\.)(?<!vs\.) (?=[A-Z"])|(?<=[.!?]") (?=[A-Z])')


def lines(text: str) -> list[str]:
    """The lines that hold something, less their bullets and numbering."""
    found, number = [], 0
    for raw in _plain(text).splitlines():
        line = " ".join(raw.split())
        # "250. That is your fee" is no list item: numbering starts at one and counts up.
        if (mark := _LIST_MARK.match(line)) and int(mark[1] or 1) in (1, number + 1):
            line, number = line[mark.end() :], int(mark[1] or number)
        if line:
            found.append(line)
    return found


def sentences(text: str) -> list[str]:
    return [sentence for line in lines(text) for sentence in split_line(line)]


def split_line(line: str) -> list[str]:
    return _SENTENCE_END.split(line)


def _plain(text: str) -> str:
    if not text.isascii():
        # A dash between clauses must not join the words on either side into a reference.
        text = unicodedata.normalize("NFKD", text.replace("—", " — ")).translate(_LOOK_ALIKES)
        text = "".join(
            str(unicodedata.digit(char, char))
            for char in text
            if unicodedata.category(char) not in ("Cf", "Mn")
        )
    return _SPELLED_DOT.sub(".", _MARKUP.sub("", text))
