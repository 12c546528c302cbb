"""Runs one contender in this fresh process, and prints its timings as the last line.

Each contender sets itself up, and returns a function that answers one balance question.
"""

import gc
import json
import sys
import time
from collections.abc import Callable
from typing import Any

QUESTION = "How much do I have?"
MODEL = "us.amazon.nova-micro-v1:0"
WARM_TURNS = 200

Turn = Callable[[], str]


def paysupport() -> Turn:
    from paysupport.handlers.api import handler

    event, context = json.loads(sys.argv[2]), Any
    return lambda: str(handler(event, context)["body"])  # type: ignore[arg-type]


def balance_tool() -> Callable[[], str]:
    import boto3

    dynamodb = boto3.client("dynamodb")

    def get_balance() -> str:
        """The account's balance."""
        key = {"pk": {"S": "ACCOUNT#ACC-1001"}, "sk": {"S": "ACCOUNT"}}
        return str(dynamodb.get_item(TableName="ledger", Key=key)["Item"]["balance"]["S"])

    return get_balance


def boto3_alone() -> Turn:
    """The least that answers: two model calls and one read, with no identity, audit or checks."""
    import boto3

    get_balance, bedrock = balance_tool(), boto3.client("bedrock-runtime")
    tools = {"tools": [{"toolSpec": {"name": "get_balance", "inputSchema": {"json": {"type": "object"}}}}]}

    def converse(*messages: Any) -> Any:
        return bedrock.converse(modelId=MODEL, messages=messages, toolConfig=tools)["output"]["message"]

    def turn() -> str:
        question = {"role": "user", "content": [{"text": QUESTION}]}
        call = converse(question)
        result = {
            "toolUseId": call["content"][0]["toolUse"]["toolUseId"],
            "content": [{"text": get_balance()}],
        }
        return str(converse(question, call, {"role": "user", "content": [{"toolResult": result}]}))

    return turn


def boto3_replay() -> Turn:
    """The very calls that paysupport made for one turn, and nothing else."""
    import boto3
    from botocore import xform_name

    from paysupport.handlers.wiring import deployed

    recorded = []

    def record(params: dict[str, Any], model: Any, **_: Any) -> None:
        recorded.append((model.service_model.service_name, xform_name(model.name), json.dumps(params)))

    for client in (deployed().db.client, deployed().bedrock):
        client.meta.events.register("provide-client-params", record)
    paysupport()()
    clients = {service: boto3.client(service) for service in ("dynamodb", "bedrock-runtime")}
    replay = [(getattr(clients[service], name), json.loads(params)) for service, name, params in recorded]
    return lambda: str([operation(**params) for operation, params in replay][-2])


def strands() -> Turn:
    from strands import Agent, tool
    from strands.models import BedrockModel

    options = {"model": BedrockModel(model_id=MODEL, streaming=False), "tools": [tool(balance_tool())]}
    return lambda: str(Agent(**options, callback_handler=None)(QUESTION))


def pydantic_ai() -> Turn:
    from pydantic_ai import Agent

    assistant = Agent(model=f"bedrock:{MODEL}", tools=[balance_tool()])
    return lambda: str(assistant.run_sync(QUESTION).output)


def langgraph() -> Turn:
    from langchain.agents import create_agent

    graph = create_agent(f"bedrock_converse:{MODEL}", tools=[balance_tool()])
    return lambda: str(graph.invoke({"messages": QUESTION})["messages"][-1].content)


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def main() -> None:
    started, thresholds = time.perf_counter(), gc.get_threshold()
    # paysupport puts off garbage collection while it sets up, so every contender does.
    gc.set_threshold(500_000)
    turn = globals()[sys.argv[1]]()
    gc.freeze()
    gc.set_threshold(*thresholds)
    answer = turn()
    cold = (time.perf_counter() - started) * 1000
    warm = sorted(milliseconds(turn) for _ in range(WARM_TURNS))[WARM_TURNS // 2]
    with open("/proc/self/status") as status:  # noqa: PTH123  (ru_maxrss would count the parent's memory)
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6
    print(json.dumps({"answer": answer, "cold": cold, "warm": warm, "peak": peak}))


if __name__ == "__main__":
    main()
