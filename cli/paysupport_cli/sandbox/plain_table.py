"""moto's table, with its items kept as the API spells them and in key order.

moto still validates each write and evaluates its expressions. But its own table is sorted for each
query and copied for each transaction, so every call would cost more as the table grew.
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable
from copy import deepcopy
from types import SimpleNamespace
from typing import Any, Protocol, Self

import msgspec
from moto.dynamodb.comparisons import OpDefault
from moto.dynamodb.models.dynamo_type import DynamoType, Item
from moto.dynamodb.models.table import RESULT_SIZE_LIMIT, Table

Row = dict[str, dict[str, Any]]  # replaced, and never edited, so that it can be shared
Position = tuple[str, ...]  # an index's two keys, if it is in one, and then the table's


class Stream(Protocol):
    def add(self, old: Row | None, new: Row | None) -> None: ...


class PlainTable(Table):
    """For tables as `store.tables` defines them: keyed by strings, with whole items in each index."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.stream: Stream | None = None
        self.uncommitted: list[tuple[Row | None, Row | None]] = []  # each item before and after
        self._rows: dict[Position, Row] = {}
        self._keys: dict[str | None, list[str]] = {None: ["pk", "sk"]}
        self._keys |= {index.name: [*index.schema_key_attrs, "pk", "sk"] for index in self.global_indexes}
        self._order: dict[str | None, list[Position]] = {index: [] for index in self._keys}
        self.stream_shard = SimpleNamespace(add=self._written)  # type: ignore[assignment]

    def rows(self) -> list[Row]:
        return [self._rows[key] for key in self._order[None]]

    def load(self, rows: Iterable[Row]) -> None:
        """Puts saved items back, which is no change to them."""
        self._rows |= {key_of(row): row for row in rows}
        for index in self._order:
            positions = (self._position(row, index) for row in self._rows.values()) if index else self._rows
            self._order[index] = sorted(filter(None, positions))

    def roll_back(self) -> None:
        while self.uncommitted:
            old, new = self.uncommitted.pop()
            self._swap(new, old)

    def __deepcopy__(self, _: object) -> Self:
        """moto wants a copy to go back to if a transaction fails, but `roll_back` sees to that."""
        return self

    def __len__(self) -> int:
        return len(self._rows)

    def all_items(self) -> list[Item]:
        return [_item(row) for row in self.rows()]

    def has_idx_items(self, index_name: str) -> list[Item]:
        return [_item(self._rows[position[-2:]]) for position in self._order[index_name]]

    def get_item(self, hash_key: Any, range_key: Any = None, projection_expression: Any = None) -> Any:
        if not range_key:
            return super().get_item(hash_key, range_key)  # which refuses
        row = hash_key.type == range_key.type == "S" and self._rows.get((hash_key.value, range_key.value))
        if not row:
            return None
        return _item(row).project(projection_expression) if projection_expression else _item(row)

    def delete_item(self, hash_key: Any, range_key: Any) -> Any:
        if item := self.get_item(hash_key, range_key):
            self._written(item, None)
        return item

    def query(self, *args: Any, **options: Any) -> Any:
        pk, comparison, bounds, limit, start, forward, projection, index, consistent, condition = args
        is_range = comparison == "BETWEEN" and all(key.type == "S" for key in (pk, *bounds))
        has_extras = projection or _filters(condition) or len(options) > 2 or (index and consistent)
        if not is_range or has_extras or index not in self._order:
            return super().query(*args, **options)
        order = self._order[index]
        low = bisect_left(order, (pk.value, bounds[0].value))
        high = bisect_left(order, (pk.value, bounds[1].value + "\0"))  # the next string there can be
        if start and forward:
            low = max(low, bisect_right(order, self._position(start, index)))
        elif start:
            high = min(high, bisect_left(order, self._position(start, index)))
        return self._page(index, range(low, high)[:: 1 if forward else -1], limit)

    def scan(self, *args: Any, **options: Any) -> Any:
        filters, limit, start, condition, index, _consistent, projection = args
        if filters or _filters(condition) or index or projection or options["segments"] != (None, None):
            return super().scan(*args, **options)
        low = bisect_right(self._order[None], key_of(start)) if start else 0
        return self._page(None, range(low, len(self)), limit)

    def _page(self, index: str | None, found: range, limit: int | None) -> Any:
        rows = [self._rows[self._order[index][number][-2:]] for number in found[:limit]]
        if len(msgspec.json.encode(rows)) > RESULT_SIZE_LIMIT:  # which is quick, and never less than its size
            room = RESULT_SIZE_LIMIT
            rows = [row for row in rows if room >= 0 and (room := room - _size(row)) >= 0]
        last = {name: rows[-1][name] for name in self._keys[index]} if len(rows) < len(found) else None
        return [SimpleNamespace(attrs=row) for row in rows], len(rows), last

    def _written(self, before: Any, after: Any) -> None:
        """moto tells a table's stream of every write, and that is when we store it."""
        self.items.clear()
        new = after and after.to_json()["Attributes"]
        old = self._rows.get(key_of(new or before.to_json()["Attributes"]))
        self.uncommitted.append((old, new))
        self._swap(old, new)

    def _swap(self, old: Row | None, new: Row | None) -> None:
        for index, order in self._order.items():
            if old and (position := self._position(old, index)):
                del order[bisect_left(order, position)]
            if new and (position := self._position(new, index)):
                insort(order, position)
        if new:
            self._rows[key_of(new)] = new
        elif old:
            del self._rows[key_of(old)]

    def _position(self, row: Row, index: str | None) -> Position:
        """Empty if the item is not in that index."""
        try:
            return tuple([row[name]["S"] for name in self._keys[index]])
        except KeyError:
            return ()


def key_of(row: Row) -> Position:
    return row["pk"]["S"], row["sk"]["S"]


def _item(row: Row) -> Item:
    """A private copy. Its size was checked when it was written."""
    item = Item(DynamoType(row["pk"]), DynamoType(row["sk"]), {})
    dict.update(item.attrs, {name: DynamoType(value) for name, value in row.items()})
    return item if all("S" in value or "N" in value for value in row.values()) else deepcopy(item)


def _size(row: Row) -> int:
    return sum(
        len(name.encode()) + (len(value["S"].encode()) if "S" in value else DynamoType(value).size())
        for name, value in row.items()
    )


def _filters(condition: object) -> bool:
    return not isinstance(condition, OpDefault)
