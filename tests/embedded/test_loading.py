import huggingface_hub
import numpy as np
import pytest

from paysupport_cli.errors import UserError
from paysupport_cli.sandbox.embedded import EmbeddedModel
from paysupport_cli.sandbox.embedded.heads import WEIGHTS, Heads
from paysupport_cli.sandbox.embedded.tools import PARAMETERS
from paysupport_cli.sandbox.embedded.wording import REPLIES
from tests.embedded.conftest import Conversation
from training.examples import written_examples


@pytest.fixture
def no_network(embedded, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no route to host")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)


def test_needs_no_network_once_cached(no_network):
    assert Conversation(EmbeddedModel()).ask("What's my balance?") == [("get_balance", {})]


def test_a_failed_download_says_what_to_do(no_network, monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(UserError, match=r"(?s)no route to host.*HF_ENDPOINT.*--model"):
        EmbeddedModel()


def test_refuses_heads_of_another_format(tmp_path):
    np.savez(tmp_path / "heads.npz", format=99)
    with pytest.raises(UserError, match="format 99"):
        Heads.load(tmp_path / "heads.npz")


def test_the_heads_know_every_route_that_is_taught_and_each_has_a_meaning():
    routes = set(Heads.load(WEIGHTS).router.labels)
    assert {example.route for example in written_examples()} <= routes
    assert {route.partition(":")[0] for route in routes} <= {
        *PARAMETERS,
        *REPLIES,
        "follow_up",
        "what_next",
        "again",
    }
