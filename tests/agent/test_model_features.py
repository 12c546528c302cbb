"""A required tool and a cache point go only to a model that takes them. None of this has met Bedrock."""

import pytest

CACHE_POINT = {"cachePoint": {"type": "default"}}
PROFILE = "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/a1b2c3"


def before_the_cache_point(request):
    blocks = [block for message in request["messages"] for block in message["content"]]
    ordered = [*request["toolConfig"]["tools"], *request["system"], *blocks]
    return ordered[: ordered.index(CACHE_POINT)] if CACHE_POINT in ordered else []


def features(request):
    return request["toolConfig"].get("toolChoice") == {"any": {}}, bool(before_the_cache_point(request))


@pytest.fixture
def requests(empty_bank):
    def of_a_lookup(**settings):
        empty_bank.configure(**settings)
        assert empty_bank.add_customer("kim", "ACC-9").use("get_balance")["outcome"] == "answered"
        return empty_bank.model.requests

    return of_a_lookup


@pytest.mark.parametrize(
    ("model", "required", "cached"),
    [
        ("us.amazon.nova-micro-v1:0", True, True),
        ("us.amazon.nova-2-lite-v1:0", True, True),
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", True, True),
        ("anthropic.claude-3-haiku-20240307-v1:0", True, False),
        ("us.anthropic.claude-opus-5-5", False, True),
        ("mistral.mistral-large-2407-v1:0", True, False),
        ("us.meta.llama3-3-70b-instruct-v1:0", False, False),
        (PROFILE, False, False),
    ],
)
def test_the_models_id_decides_by_default(requests, model, required, cached):
    first, second = requests(model=model)
    assert features(first) == (required, cached)
    assert features(second) == (False, cached)  # or the model could never stop to choose


@pytest.mark.parametrize("model", ["us.amazon.nova-micro-v1:0", PROFILE])
@pytest.mark.parametrize(("require_tool", "prompt_cache"), [("on", "off"), ("off", "on")])
def test_each_setting_outranks_the_id(requests, model, require_tool, prompt_cache):
    first, _ = requests(model=model, require_tool=require_tool, prompt_cache=prompt_cache)
    assert features(first) == (require_tool == "on", prompt_cache == "on")


def test_what_is_cached_is_the_same_for_every_customer_turn_and_round(bank, mike, ana):
    mike.use("list_cases", conversation_id=mike.use("get_balance")["conversation_id"])
    ana.use("get_balance")
    first, *others = map(before_the_cache_point, bank.model.requests)
    assert bank.model.requests[0]["system"][0] in first
    assert others == [first] * 5
