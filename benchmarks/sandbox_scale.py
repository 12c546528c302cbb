"""Times the sandbox with a large account, by running its commands as a user would.

Usage: python benchmarks/sandbox_scale.py [ROWS ...]

For each size it imports that many payments into Mike's account, starts `serve` on the embedded model, and
asks each question three times. Ana asks hers first alone, and then while Mike asks without a pause.
"""

import os
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import cycle, takewhile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from paysupport_cli.client import ApiClient

PAYSUPPORT = [sys.executable, "-m", "paysupport_cli"]
SIZES = (0, 2_600, 10_000, 26_000)
QUESTIONS = (
    "What is my balance?",
    "Show my recent transactions",
    "Show my payments over $100 this year",
    "How much did I spend last month?",
    "What did I spend by category in the last 12 months?",
    "How much did I spend at Starbucks this month compared with last month?",
    "What subscriptions do I have?",
    "Have I paid any fees?",
    "Why was my Best Buy payment declined?",
    "Did my payment to Zanzibar Tours go through?",
    "Will I have enough for rent?",
    "How has my balance changed this year?",
    "I was charged twice by DoorDash",
    "I don't recognise a charge of $77.77",
    "Can you refund the foreign transaction fee?",
    "Stop my payment to Planet Fitness",
    "Replace my card",
)
NEIGHBOURS = ("What is my balance?", "Show my recent transactions", "How much did I spend last month?")


def write_statement(path: Path, rows: int) -> None:
    """A year of payments to 300 shops."""
    chance, today = random.Random(1), datetime.now(UTC).date()
    shops = ["".join(chance.choices("ABCDEFGHIKLMNOPRSTU", k=8)) for _ in range(300)]
    lines = (
        f"{today - timedelta(days=2 + number * 365 // rows)},{chance.choice(shops)} STORE,"
        f"-{chance.randrange(100, 20_000) / 100:.2f}\n"
        for number in range(rows)
    )
    path.write_text("Date,Description,Amount\n" + "".join(lines))


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def ask(customer: ApiClient, question: str) -> None:
    """A refusal raises, and so ends the run."""
    if (outcome := customer.ask(question).outcome) != "answered":
        raise SystemExit(f"{question!r} ended as {outcome}")


def time_questions(url: str) -> dict[str, float]:
    mike, ana = ApiClient(url).sign_in("mike"), ApiClient(url).sign_in("ana")
    ask(ana, NEIGHBOURS[0])  # the first question loads the model
    taken = [(seconds(ask, mike, question), question) for question in QUESTIONS * 3]
    print(f"  slowest: {max(taken)[1]}")
    figures = {
        "median question": median(time for time, _ in taken),
        "slowest question": max(taken)[0],
        "the page's notices": seconds(mike.attention),
        "neighbour alone": median(seconds(ask, ana, question) for question in NEIGHBOURS * 10),
    }
    done = threading.Event()

    def keep_asking() -> None:
        for question in takewhile(lambda _: not done.is_set(), cycle(QUESTIONS)):
            ask(mike, question)

    asker = threading.Thread(target=keep_asking)
    asker.start()
    try:
        beside = [seconds(ask, ana, question) for question in NEIGHBOURS * 20]
    finally:
        done.set()
        asker.join()
    return figures | {"neighbour meanwhile": median(beside), "neighbour's slowest": max(beside)}


def measure(rows: int, folder: Path) -> dict[str, float]:
    def run(*arguments: str) -> None:
        subprocess.run([*PAYSUPPORT, *arguments], check=True, capture_output=True)

    os.environ.update(PAYSUPPORT_DATA=str(folder / "data"), PAYSUPPORT_TURNS_PER_MINUTE="100000")
    run("imports", "list")  # makes the folder
    figures = {}
    if rows:
        write_statement(statement := folder / "statement.csv", rows)
        figures["import"] = seconds(run, "import", str(statement), "--account", "ACC-1001")
    started = time.perf_counter()
    with subprocess.Popen([*PAYSUPPORT, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().split()[-1]
            figures["start"] = time.perf_counter() - started
            figures |= time_questions(url)
        finally:
            server.terminate()
        figures["save and stop"] = seconds(server.wait)
    return figures


if __name__ == "__main__":
    for size in map(int, sys.argv[1:]) if sys.argv[1:] else SIZES:
        print(f"{size:,} rows imported, at a load of {os.getloadavg()[0]:.1f}", flush=True)
        with TemporaryDirectory() as temporary:
            for name, figure in measure(size, Path(temporary)).items():
                print(f"  {name:<22}{figure:7.3f} s", flush=True)
