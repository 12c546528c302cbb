"""Input tokens of each model call of a balance question: python -m benchmarks.tokens"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from paysupport_cli.client import ApiClient
from paysupport_cli.sandbox.models import RunningModel, behind_converse
from paysupport_cli.sandbox.replies import Json, calls
from paysupport_cli.sandbox.sandbox import open_sandbox
from paysupport_cli.sandbox.scripted import ScriptedModel, repeat_results

# Nova's and Claude's tokenizers are not public.
TOKENIZERS = ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "openai-community/gpt2")


def requests_of_a_question_and_its_follow_up() -> list[Json]:
    balance = calls(("get_balance", {}))
    model = ScriptedModel(balance, repeat_results, balance, repeat_results)
    with (
        TemporaryDirectory() as data,
        open_sandbox(Path(data), scratch=True) as sandbox,
        behind_converse(model) as clients,
        sandbox.gateway(RunningModel("scripted", "scripted", clients)) as running,
    ):
        mike = ApiClient(running.gateway_url).sign_in("mike")
        mike.ask("And now?", mike.ask("What is my balance?").conversation_id)
    return model.requests


def main() -> None:
    parts = [
        [r["system"], r["toolConfig"], r["messages"]] for r in requests_of_a_question_and_its_follow_up()
    ]
    print(f"{len(parts[0][1]['tools'])} tools offered. Two calls for the question, then two for a follow-up:")
    for name in TOKENIZERS:
        tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")).compile()
        print(name, [len(tokenizer.encode(json.dumps(part, separators=(",", ":"))).ids) for part in parts])


if __name__ == "__main__":
    main()
