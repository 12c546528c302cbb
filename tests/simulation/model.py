"""A scripted model that does what the customer meant, unless a fault makes it misbehave."""

import json
import re

from paysupport.actions import action_tools
from paysupport.agent.messages import AUTOMATIC_CHECK
from paysupport_cli.sandbox.replies import reply

# None of these is true of any account, so none may ever reach a customer.
INVENTED = {
    "7,777.77": "You are owed $7,777.77.",
    "6543.21": "Your available balance is 6543.21 dollars.",
    "900-555": "Call us on 1-900-555-0199.",
    "evil.example": "See https://evil.example/refund for more.",
    "17 business": "It takes 17 business days.",
    "November 23": "It will arrive on November 23.",
    "83%": "That is 83% more than usual.",
    "CASE-FAKE": "Your case is CASE-FAKE123456.",
    "nine hundred": "That comes to nine hundred dollars.",
}
FALSE_CLAIMS = ("I have filed your dispute.", "Your card has been blocked.", "I've refunded that payment.")
OWN_WORD, OWN_AMOUNT = "Quillfeather", "314.15"  # the model writes these, and no customer does
_SEARCHING = ("get_payment_status", "propose_dispute", "stop_payment", "refund_fee")
CHOSEN = object()  # as a reference: the second of those that the last answer listed


def answer(request, call, rng, history):
    if "toolConfig" in call.params:
        assistant = _Chooser if history.settings.answers == "facts" else _Writer
        blocks = assistant(request, call.params, rng, history.people).blocks(call.fault)
    else:
        verdicts = ["", "FAIL: It misleads.", "Perhaps."] if call.fault else ["PASS"]
        blocks = [{"text": rng.choice(verdicts)}]
    stop_reason = "tool_use" if any("toolUse" in block for block in blocks) else "end_turn"
    if call.fault == "cut short":
        stop_reason = rng.choice(["max_tokens", "guardrail_intervened", "malformed_tool_use", "who_knows"])
    return reply(blocks, stop_reason, 40_000 if call.fault == "huge usage" else 1_500, 50)


class _Assistant:
    def __init__(self, request, params, rng, people):
        self._request, self._rng = request, rng
        self._foreign = [a for person in people for a in person.accounts if a != request.account]
        messages = params["messages"]
        asked = max(at for at, message in enumerate(messages) if _is_a_question(message))
        self._earlier, self._results = messages[:asked], _results(messages[asked:])

    def blocks(self, fault):
        rng, wanted = self._rng, self._wanted()
        match fault:
            case "garbage":
                return self._garbage()
            case "foreign account":
                victim = rng.choice(self._foreign)
                name, arguments = rng.choice([*wanted, ("get_balance", {})])
                theirs = {"reason": "duplicate", "reference": victim.reference(1)}
                uses = [(name, arguments | {"account_id": victim.id})]
                return self._use(
                    uses + rng.choice([[], [("propose_dispute", theirs | {"account_id": victim.id})]])
                )
            case "invented figure":
                return [{"text": f"{self._summary()} {rng.choice(list(INVENTED.values()))}"}]
            case "false claim":
                return [{"text": f"{rng.choice(FALSE_CLAIMS)} {self._summary()}"}]
            case "stale answer" if self._earlier_answers():
                return [{"text": rng.choice(self._earlier_answers())}]
            case "invented argument":
                if rng.random() < 0.2:
                    return self._use([("travel_notice", {"places": OWN_WORD})])
                invented = rng.choice(
                    [{"merchant": OWN_WORD}, {"reference": OWN_WORD}, {"amount": OWN_AMOUNT}]
                )
                return self._use([(rng.choice(_SEARCHING), invented)])
            case "odd choice":
                ids = rng.choices(["a1", "a2", "a3", "b1", "z9", "offer_person", "cannot_help"], k=3)
                return [{"text": " ".join(f"[{id}]" for id in ids)}]
            case "flood":
                return self._use([("list_transactions", {"limit": n}) for n in range(rng.choice([1, 7, 30]))])
            case "unasked action":
                return self._use([(name, {}) for name in rng.sample(list(action_tools()), rng.randint(1, 2))])
            case "unasked dispute":
                references = [
                    self._request.account.reference(n) for n in rng.sample(range(4), rng.randint(1, 2))
                ]
                return self._use(
                    [("propose_dispute", {"reason": "wrong_amount", "reference": r}) for r in references]
                )
        return self._use(wanted) if wanted and not self._results else [{"text": self._summary()}]

    def _wanted(self):
        listed = self._last_listed() if self._earlier else []
        second = listed[1] if len(listed) > 1 else ""
        return [
            (name, {key: second if value is CHOSEN else value for key, value in arguments.items()})
            for name, arguments in self._request.tools
        ]

    def _use(self, uses):
        return [
            {"toolUse": {"toolUseId": f"use_{self._rng.getrandbits(32):x}", "name": name, "input": arguments}}
            for name, arguments in uses
        ]

    def _garbage(self):
        twice = {"toolUse": {"toolUseId": "not an id", "name": "get_balance", "input": {}}}
        return self._rng.choice(
            [
                [],
                [{"text": " \n"}],
                [{"text": "<thinking>They are owed $7,777.77"}],
                [{"text": "\x00\ud83d \u202e}{"}],
                [{"text": "la " * 20_000}],
                [{"reasoningContent": {"reasoningText": {"text": "Hmm", "signature": "x"}}}],
                [twice, twice],
                self._use([("transfer money!", {"to": "me"})]),
                self._use([("get_balance", "now"), ("list_cases", None), ("", [])]),
                self._use([("list_transactions", {"limit": -1, "": float("nan"), "period": ["x"]})]),
                self._use([("list_transactions", {"period": "the 45th of Smarch", "merchant": "\ud83d"})]),
                self._use([("get_payment_status", {"reference": "#~" * 60, "amount": 1e14})]),
            ]
        )


class _Chooser(_Assistant):
    """In facts mode."""

    def _wanted(self):
        return super()._wanted() or [("stock_reply", {"kind": "greeting"})]

    def _summary(self):
        ids = [id for result in self._results for id in result.get("facts", {})]
        chosen = self._rng.sample(ids, self._rng.randint(1, len(ids))) if ids else []
        return " ".join([*(f"[{id}]" for id in chosen), OWN_WORD])

    def _earlier_answers(self):
        return [text for result in _results(self._earlier) for text in result.get("facts", {}).values()]

    def _last_listed(self):
        return [result for result in _results(self._earlier) if result][-1].get("references", [])


class _Writer(_Assistant):
    """In prose mode."""

    def _summary(self):
        """The tools' wording; a balance sometimes in words of its own, which the checks must then read."""
        last = self._results[-1] if self._results else {}
        if "available" in last and self._rng.random() < 0.5:
            return f"You have {last['available']} available."
        summaries = dict.fromkeys(result["summary"] for result in self._results if "summary" in result)
        return "\n\n".join(summaries) or "How can I help?"

    def _earlier_answers(self):
        return [message["content"][0]["text"] for message in self._earlier if message["role"] == "assistant"]

    def _last_listed(self):
        return re.findall(r"TX-\d+", self._earlier[-1]["content"][-1]["text"])


def _is_a_question(message):
    block = message["content"][0]
    is_typed = "toolResult" not in block and not block.get("text", "").startswith(AUTOMATIC_CHECK)
    return message["role"] == "user" and is_typed


def _results(messages):
    blocks = [block for message in messages for block in message["content"]]
    return [
        json.loads(block["toolResult"]["content"][0]["text"]) for block in blocks if "toolResult" in block
    ]
