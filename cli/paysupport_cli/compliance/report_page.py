"""The report as one page, with no script and nothing to fetch."""

import json
import math
from collections import Counter
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from paysupport.wording.spelling import spell_date
from paysupport_cli.compliance.report import NEAR_DAYS, ROWS, Report
from paysupport_cli.compliance.timeline import local_time
from paysupport_cli.target import Target
from paysupport_cli.terminal import safe

_ANSWERED = "#2f6f9f"
# Okabe and Ito's colours, which colour-blind readers can tell apart, then grey for the rarest outcomes.
_OTHERS = ("#e69f00", "#d55e00", "#cc79a7", "#009e73", "#56b4e9")
_RARE = "#8a8f98"
_GRID_LINES, _DAY_LABELS = 4, 10


class Chart(NamedTuple):
    days: list[tuple[date, Counter[str]]]
    legend: list[tuple[str, int, str]]  # an outcome, its turns and its colour
    ticks: range
    label_every: int


def render(report: Report, target: Target) -> str:
    pages = Environment(
        loader=PackageLoader("paysupport_cli.compliance", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "time": partial(local_time, zone=report.zone),
        "day": spell_date,
        "date": date.fromisoformat,
        "number": "{:,}".format,
        "json": partial(json.dumps, ensure_ascii=False),
        "text": lambda value: safe(value).plain,
    }
    return pages.get_template("report.html").render(
        report=report, chart=_chart(report), target=target, near_days=NEAR_DAYS, rows=ROWS
    )


def _chart(report: Report) -> Chart:
    days = [
        report.first_day + timedelta(days=n) for n in range((report.last_day - report.first_day).days + 1)
    ]
    totals = sum(report.daily.values(), Counter[str]())
    legend = [("answered", totals.pop("answered", 0), _ANSWERED)]
    colours = iter(_OTHERS)
    legend += [(outcome, turns, next(colours, _RARE)) for outcome, turns in totals.most_common()]
    step = _round_up(max((outcomes.total() for outcomes in report.daily.values()), default=1) / _GRID_LINES)
    return Chart(
        [(day, report.daily.get(day, Counter())) for day in days],
        legend,
        range(0, step * _GRID_LINES + 1, step),
        math.ceil(len(days) / _DAY_LABELS),
    )


def _round_up(step: float) -> int:
    unit = 10 ** max(math.floor(math.log10(step)), 0)
    return int(next(unit * times for times in (1, 2, 3, 4, 5, 6, 8, 10) if unit * times >= step))
