"""python -m benchmarks.speed [--runs N] [--peers PYTHON]"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.speed.contenders import QUESTION
from benchmarks.speed.endpoint import BALANCE, instant_aws
from infra.bundle import HOST, build_bundle
from paysupport_cli.sandbox.gateway import proxy_event

FRAMEWORKS = ("strands", "pydantic_ai", "langgraph")
CLAIMS = {"sub": "mike", "iss": "issuer", "aud": "page", "token_use": "id"}

Figures = dict[str, float]


def run_once(name: str, python: list[str], environment: dict[str, str]) -> Figures:
    event = proxy_event("POST", "/v1/chat", CLAIMS, json.dumps({"message": QUESTION}))
    command = [*python, "-B", "-P", str(Path(__file__).with_name("contenders.py")), name, json.dumps(event)]
    figures: Figures = json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])
    if BALANCE not in str(answer := figures.pop("answer")):
        sys.exit(f"{name} did not give the answer: {answer}")
    return figures


def measure(runs: int, peers: str | None) -> dict[str, Figures]:
    with instant_aws() as url:
        environment = {
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": "benchmark",
            "AWS_SECRET_ACCESS_KEY": "benchmark",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_LAMBDA_INITIALIZATION_TYPE": "on-demand",
            "PAYSUPPORT_ISSUER": CLAIMS["iss"],
            "PAYSUPPORT_CLIENT_IDS": CLAIMS["aud"],
        }
        # -S hides this environment's packages and -B writes nothing, so these have the bundle as it ships.
        bundled = [sys.executable, "-S"], environment | {"PYTHONPATH": str(build_bundle(HOST))}
        contenders = dict.fromkeys(("paysupport", "boto3_alone", "boto3_replay"), bundled)
        if peers:
            contenders |= dict.fromkeys(FRAMEWORKS, ([peers], environment))
        # In rotation, so that a busy moment slows them all alike.
        rounds = [{name: run_once(name, *how) for name, how in contenders.items()} for _ in range(runs)]
    return {
        name: {figure: median(each[name][figure] for each in rounds) for figure in rounds[0][name]}
        for name in contenders
    }


def report(results: dict[str, Figures]) -> None:
    print(f"{'':14}{'cold ms':>9}{'warm ms':>9}{'peak MB':>9}")
    for name, figures in results.items():
        if name == "boto3_replay":  # it runs paysupport once to learn the calls, so only its warm turn counts
            print(f"{name:14}{'':9}{figures['warm']:9.1f}")
        else:
            print(f"{name:14}{figures['cold']:9.0f}{figures['warm']:9.1f}{figures['peak']:9.0f}")
    cold, warm = results["paysupport"]["cold"], results["paysupport"]["warm"]
    print(f"\nCold start: {cold / results['boto3_alone']['cold']:.2f}× boto3 alone (target: 1.3× at most)")
    print(f"Warm turn: {warm / results['boto3_replay']['warm']:.2f}× the replay (target: 1.1× at most)")
    if colds := [results[name]["cold"] for name in FRAMEWORKS if name in results]:
        print(f"Fastest framework's cold start: {min(colds) / cold:.2f}× ours (target: 2× at least)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=9, help="fresh processes for each contender")
    parser.add_argument(
        "--peers", metavar="PYTHON", help="a Python that has benchmarks/speed/requirements.txt"
    )
    options = parser.parse_args()
    report(measure(options.runs, options.peers))
