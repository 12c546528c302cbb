"""A reply, as a terminal shows it."""

import io
import re

import msgspec
import pytest
from msgspec.structs import replace
from rich.console import Console

from paysupport.bank.conversations import Reply
from paysupport.wording.blocks import Block, Point, Row
from paysupport_cli import blocks, terminal

HOSTILE = "[red]x\x1b[2J\u202e:smile:"


@pytest.fixture
def drawn(monkeypatch):
    def draw(reply, is_terminal=True):
        screen = Console(file=io.StringIO(), force_terminal=is_terminal, color_system=None, width=200)
        for module in (blocks, terminal):
            monkeypatch.setattr(module, "out", screen)
        blocks.print_reply(reply)
        return screen.file.getvalue()

    return draw


@pytest.fixture
def reply_to(mike):
    return lambda *call: msgspec.convert(mike.use(*call), Reply)


def test_results_are_drawn_as_cards(drawn, reply_to):
    balance = drawn(reply_to("get_balance"))
    assert "╭─ Everyday Checking" in balance and "$4,823.50  Available balance" in balance

    [row] = [
        line for line in drawn(reply_to("list_transactions", {"limit": 3})).splitlines() if "-$86.40" in line
    ]
    assert re.match(r"│ \d\. Amazon +Pending +-\$86.40 │", row)
    assert "█" in drawn(reply_to("summarize_spending", {"period": "last_month"}))


def test_a_chart_shows_its_steps_and_a_dip_below_zero_however_brief(drawn, reply_to):
    corners = [(0, 400, ""), (100, -50, "Lowest"), (101, 200, ""), (200, 200, "")]
    points = [Point(x=x, y=y, label=f"Day {x}", value=f"${y}", note=note) for x, y, note in corners]

    shown = drawn(replace(reply_to("get_balance"), blocks=[Block("chart", "", title="Ahead", points=points)]))

    top, _, half, _, below, days, lowest = (line.strip("│ ") for line in shown.splitlines()[1:8])
    assert (top, half, below) == ("█" * 21, f"{'█' * 21} {'█' * 22}", "▀")
    assert re.fullmatch("Day 0 +Day 200", days) and lowest == "Lowest  $-50  Day 100"


def test_only_an_https_link_is_shown(drawn, reply_to):
    links = [Block("link", "", title="Statement", link=f"{s}://bank.example/a") for s in ("https", "http")]
    shown = drawn(replace(reply_to("get_balance"), blocks=links))
    assert re.findall(r"\S+bank\S+", shown) == ["https://bank.example/a"]


def test_a_proposal_is_shown_in_full(drawn, reply_to):
    reply = reply_to("propose_dispute", {"reason": "duplicate"})
    assert reply.action.summary in drawn(reply) and "Nothing is filed yet" in drawn(reply)


def test_a_pipe_and_a_reply_stored_without_blocks_get_the_answer(drawn, reply_to):
    reply = reply_to("list_transactions")
    assert drawn(reply, is_terminal=False) == drawn(replace(reply, blocks=[])) == f"{reply.answer}\n"


def test_every_string_of_a_block_stays_text(drawn, reply_to):
    row = Row(name=HOSTILE, value=HOSTILE, badge=HOSTILE, details=[HOSTILE], notes=[HOSTILE])
    strings = dict.fromkeys(["lead", "title", "badge", "figure", "caption", "quote"], HOSTILE)
    point = Point(x=0, y=1, label=HOSTILE, value=HOSTILE, note=HOSTILE)
    card = Block(
        "payments", "", rows=[row], notes=[HOSTILE], points=[point], link=f"https://{HOSTILE}", **strings
    )
    shown = drawn(replace(reply_to("get_balance"), blocks=[card, Block("text", HOSTILE)]))
    assert shown.count(r"[red]x\x1b[2J\u202e:smile:") == 19
    assert "\x1b" not in shown and "\u202e" not in shown
