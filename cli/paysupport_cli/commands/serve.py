"""`paysupport serve`."""

import gc
import sys
import time
from contextlib import suppress
from typing import Annotated

from typer import Option

from paysupport_cli.options import DEFAULT_DATA, Data, ModelName, ModelUrl
from paysupport_cli.sandbox.sandbox import open_sandbox
from paysupport_cli.terminal import say


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    model: ModelName = None,
    model_url: ModelUrl = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Run the sandbox's API, chat page and desk on 127.0.0.1."""
    with (
        open_sandbox(data) as sandbox,
        sandbox.api(model, port, model_url) as running,
        sandbox.folder.published(running),
    ):
        _share_the_process_fairly()
        say(f"Serving {running.gateway_url}", "bold")
        say(f"The staff's desk: {running.gateway_url.rstrip('/')}/desk/")
        say(f"Model: {running.model_label}")
        say(f"The function's log: {sandbox.folder.log}")
        say("Press Ctrl+C to stop.")
        with suppress(KeyboardInterrupt):
            while True:  # a signal that lands on another thread would never end an endless wait
                time.sleep(0.2)


def _share_the_process_fairly() -> None:
    """So that one customer's long question holds up the others as little as Python allows."""
    gc.freeze()  # or each collection would stop every thread while it walked all the tables
    sys.setswitchinterval(0.0002)  # a turn changes threads many times, and by default waits 5 ms at each
