"""A chart's points, drawn in a terminal as a column for each moment."""

from rich.text import Text

from paysupport.wording.blocks import Point
from paysupport_cli.terminal import safe

_COLUMNS, _LINES = 44, 4
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def stepped_line(points: list[Point]) -> Text:
    """Columns rise from zero. While the balance is below zero, a red mark stands under the axis."""
    amounts, top = _amounts(points), max(1, *(point.y for point in points))
    heights = [-(-max(amount, 0) * _LINES * 8 // top) for amount in amounts]  # rounded up, so a little shows
    lines = [
        Text("".join(_EIGHTHS[min(max(height - 8 * level, 0), 8)] for height in heights), "cyan")
        for level in reversed(range(_LINES))
    ]
    if min(amounts) < 0:
        lines.append(Text("".join("▀" if amount < 0 else " " for amount in amounts), "red"))
    first, last = points[0].label, points[-1].label
    lines.append(safe(f"{first} {last:>{max(_COLUMNS - len(first) - 1, 1)}}", "dim"))
    lines += [safe(f"{p.note}  {p.value}  {p.label}", "red" if p.y < 0 else "") for p in points if p.note]
    return Text("\n").join(lines)


def _amounts(points: list[Point]) -> list[int]:
    """A column that spans several points shows their lowest, so that no dip is hidden."""
    days, carried, amounts = max(points[-1].x, 1), points[0].y, []
    for column in range(_COLUMNS):
        within = [point.y for point in points if point.x * (_COLUMNS - 1) // days == column] or [carried]
        amounts.append(min(within))
        carried = within[-1]
    return amounts
