"""An export in CSV, for reading. A spreadsheet changes what it opens, so this one cannot be verified."""

import codecs
import csv
import unicodedata
from collections.abc import Iterable
from datetime import tzinfo
from typing import IO

import msgspec

from paysupport.audit.chain import Record
from paysupport.store.items import dump
from paysupport_cli.compliance.timeline import kind_of, local_time

_OF_RECORD = ("chain", "seq", "turn_id", "role", "actor", "customer", "account_id", "source_ip", "request_id")
_OF_EVENT = ("outcome", "question", "reply")
_CELL_CHARS = 32_000  # Excel holds 32,767
_CUT = " [cut to fit a cell: the JSON Lines export has it all]"


def write_csv(file: IO[bytes], records: Iterable[Record], zone: tzinfo) -> None:
    # Excel needs the byte order mark to read UTF-8.
    rows = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    rows.writerow(["time", "event", *_OF_RECORD, "flags", *_OF_EVENT, "details", "hash", "wording_version"])
    for record in records:
        event = msgspec.to_builtins(record.event)
        del event["type"]
        cells = [
            local_time(record.at, zone),
            kind_of(record),
            *(getattr(record, name) for name in _OF_RECORD),
            " ".join(record.flags),
            *(event.pop(name, "") for name in _OF_EVENT),
            dump(event),
            record.hash,
            record.wording_version,
        ]
        rows.writerow(as_text(str(cell)) for cell in cells)


def as_text(cell: str) -> str:
    if len(cell) > _CELL_CHARS:
        cell = cell[:_CELL_CHARS] + _CUT
    first = unicodedata.normalize("NFKC", cell[:1])
    could_be_formula = first and (first in "=+-@ " or not first.isprintable())
    return f"'{cell}" if could_be_formula else cell
