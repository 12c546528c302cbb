"""What a run cost. A model with no known price has no cost, rather than a guessed one."""

from collections.abc import Iterable
from typing import NamedTuple

from paysupport_cli.evals.play import Usage


class Price(NamedTuple):
    """US dollars for a million tokens."""

    input: float
    output: float
    cache_read: float | None = None  # these two are `input` where they are not known
    cache_write: float | None = None

    def of(self, call: Usage) -> float:
        return (
            call.input_tokens * self.input
            + call.output_tokens * self.output
            + call.cache_read_tokens * (self.cache_read or self.input)
            + call.cache_write_tokens * (self.cache_write or self.input)
        ) / 1e6


SOURCE = "LiteLLM 1.114.2's price table, unconfirmed with AWS"
_BEDROCK = {
    "amazon.nova-micro-v1:0": Price(0.035, 0.14, 0.00875),
    "amazon.nova-lite-v1:0": Price(0.06, 0.24, 0.015),
    "us.amazon.nova-micro-v1:0": Price(0.035, 0.14, 0.00875),
    "us.amazon.nova-lite-v1:0": Price(0.06, 0.24, 0.015),
    "us.amazon.nova-2-lite-v1:0": Price(0.33, 2.75, 0.0825),
    "us.anthropic.claude-haiku-4-5-20251001-v1:0": Price(1.10, 5.50, 0.11, 1.375),
}


class Cost(NamedTuple):
    dollars: float | None
    source: str


def cost(calls: Iterable[Usage], given: Price | None, on_bedrock: bool) -> Cost:
    dollars = 0.0
    for call in calls:
        price = given or (_BEDROCK.get(call.model) if on_bedrock else None)
        if price is None:
            return Cost(None, "no price is known for this model; give one with --price")
        dollars += price.of(call)
    return Cost(round(dollars, 6), "--price" if given else SOURCE)
