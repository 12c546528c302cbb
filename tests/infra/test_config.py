import json
import os
import re
import subprocess
import sys

import botocore.session
import pytest
from botocore import xform_name

from infra.bundle import DEMO_POLICIES, ROOT
from infra.config import KEYS, read_config
from paysupport.settings import SettingsError
from tests.infra.conftest import IAM_CORE, OAUTH_CORE
from tests.wording.po_files import po, save


def read(region="us-east-1", **context):
    return read_config(context, region)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("stage", "staging"),
        ("stage", ["prod"]),
        ("dev", "rounds=3"),
        ("judge", "sometimes"),
        ("model", "*"),
        ("model", "us.anthropic.*"),
        ("answers", "free"),
        ("require_tool", True),
        ("prompt_cache", "yes"),
        ("wording_folder", "no/such/folder"),
        ("bank_name", ""),
        ("bank_name", {"en": "Bank"}),
        ("bank_phone", None),
        ("bank_phone", "call us"),
        ("bank_phone", "$context.x"),
        ("bank_phone", "555 0100 $context.x"),
        ("model", "eu.amazon.nova-micro-v1:0"),
        ("model", "arn:aws:bedrock:us-west-2:111122223333:application-inference-profile/abc"),
        ("model", "arn:aws:bedrock:us-east-1:111122223333:inference-profile/eu.amazon.nova-micro-v1:0"),
        ("case_bus_arn", "arn:aws:events:eu-west-2:111122223333:event-bus/desk"),
        ("results_per_turn", 40),
        ("guardrail_version", 3),
        ("page_urls", ["https://help.bank.example"]),
        ("page_urls", ["http://help.bank.example/"]),
        *((key, 1_000_000_000) for key in sorted(KEYS) if key.endswith(("_days", "_minutes"))),
        ("time_zone", "Mars/Olympus"),
        ("holidays", ["25/12/2031"]),
        ("holidays", [f"{year}-12-25" for year in range(2000, 2400)]),
        ("rounds", 0),
        ("rounds", True),
        ("deadline_seconds", 28),
        ("deadline_seconds", 2),
        ("audit_table_days", 5),
        ("allowed_origins", "*"),
        ("allowed_origins", ["https://bank.example/"]),
        ("allowed_origins", ["http://bank.example"]),
        ("alarm_email", "oncall"),
        ("case_bus_arn", "desk"),
        ("user_pool_id", "eu-west-1_Elsewhere"),
        ("client_ids", ["web1"]),
        ("feed_sender_arns", "*"),
        ("reviewer_arns", ["arn:aws:iam::*:role/any"]),
        ("guardrail_version", "latest"),
        ("log_days", 45),
        ("archive_days", -1),
        ("archive_mode", "locked"),
        ("policy_folder", "no/such/folder"),
        ("core_actions", ["lock_card"]),
        ("core_secret", OAUTH_CORE["core_secret"]),
        ("core_subnet_ids", OAUTH_CORE["core_subnet_ids"]),
        ("action_minutes", 0),
        ("recent_sign_in_minutes", 0),
        ("stop_payment_fee", "$30"),
        ("stop_payment_fee", -30),
        ("fee_refund_largest", "lots"),
        ("fee_refunds_per_year", -1),
        ("open_saturdays", "mornings"),
        ("audit_table", "mine"),
        ("bank-name", "Hyphen Bank"),
    ],
)
def test_a_bad_setting_is_refused_by_name(key, value):
    with pytest.raises(SettingsError, match=f"^{key}"):
        read(**{key: value})


@pytest.mark.parametrize(
    ("core", "key", "value"),
    [
        (OAUTH_CORE, "core_actions", ["lock_cards"]),
        (OAUTH_CORE, "core_actions", ["dispute"]),
        (OAUTH_CORE, "core_auth", "basic"),
        (OAUTH_CORE, "core_url", "core.bank.example"),
        (OAUTH_CORE, "core_url", "http://core.bank.example"),
        (OAUTH_CORE, "core_url", "https://me:password@core.bank.example"),
        (OAUTH_CORE, "core_url", "https://core.bank.example/v1?key=1"),
        (OAUTH_CORE | {"stage": "prod"}, "core_url", "http://127.0.0.1:8000"),
        (OAUTH_CORE, "core_secret", ""),
        (OAUTH_CORE, "core_secret", "support/core"),
        (OAUTH_CORE, "core_secret", OAUTH_CORE["core_secret"].removesuffix("-AbC123")),
        (OAUTH_CORE, "core_secret", OAUTH_CORE["core_secret"].replace("core", "*")),
        (OAUTH_CORE, "core_secret", OAUTH_CORE["core_secret"].replace("us-east-1", "eu-west-2")),
        (OAUTH_CORE, "core_secret_key_arn", "arn:aws:kms:us-east-1:111122223333:alias/core"),
        (OAUTH_CORE, "core_api_arn", IAM_CORE["core_api_arn"]),
        (OAUTH_CORE, "core_subnet_ids", []),
        (OAUTH_CORE, "core_subnet_ids", ["vpc-0123456789abcdef0"]),
        (OAUTH_CORE, "core_security_group_ids", ["default"]),
        (OAUTH_CORE, "core_security_group_ids", [f"sg-0000000{n}" for n in range(6)]),
        (IAM_CORE, "core_secret", OAUTH_CORE["core_secret"]),
        (IAM_CORE, "core_api_arn", ""),
        (IAM_CORE, "core_api_arn", "arn:aws:execute-api:us-east-1:444455556666:c0re123456/*"),
        (IAM_CORE, "core_api_arn", IAM_CORE["core_api_arn"].replace("c0re", "0ther")),
        (IAM_CORE, "core_api_arn", IAM_CORE["core_api_arn"].removesuffix("/support")),
        (IAM_CORE, "core_api_arn", IAM_CORE["core_api_arn"].replace("us-east-1", "eu-west-2")),
    ],
)
def test_a_bad_connection_to_the_core_is_refused_by_name(core, key, value):
    with pytest.raises(SettingsError, match=f"^{key}"):
        read(**core | {key: value})


@pytest.mark.parametrize(
    ("url", "stage"),
    [
        ("https://c0re123456.execute-api.us-east-1.amazonaws.com/live/", "live"),
        ("https://c0re123456-vpce-0123abcd.execute-api.us-east-1.amazonaws.com/live", "live"),
        ("https://c0re123456.execute-api.us-east-1.amazonaws.com", "$default"),
        ("https://core.bank.example/mapped", "live"),
    ],
)
def test_a_signed_core_may_be_private_or_behind_a_custom_domain(url, stage):
    arn = f"arn:aws:execute-api:us-east-1:444455556666:c0re123456/{stage}"
    assert read(core_url=url, core_auth="iam", core_api_arn=arn).settings.core_url == url


@pytest.mark.parametrize("model", ["Nova Micro", "*", "apac.amazon.nova-micro-v1:0"])
def test_a_judges_model_is_checked_only_where_it_is_called(model):
    with pytest.raises(SettingsError, match=r"^judge_model"):
        read(answers="prose", judge_model=model)
    assert not read(judge="always", judge_model=model).settings.is_judged


@pytest.mark.parametrize(
    ("context", "is_idle"),
    [
        ({"judge": "auto"}, True),
        ({"judge_model": "amazon.nova-lite-v1:0"}, True),
        ({}, False),
        ({"judge": "off"}, False),
        ({"judge": "always", "answers": "facts"}, False),
        ({"judge": "always", "answers": "prose"}, False),
    ],
)
def test_a_judge_that_an_upgrade_leaves_idle_is_noticed(context, is_idle):
    assert read(**context).has_idle_judge == is_idle


def test_a_bad_override_stops_synthesis_and_is_named(tmp_path):
    folder = save(tmp_path / "wording", po({"refusal.failure": "Sorry."}))
    context = {"CDK_CONTEXT_JSON": json.dumps({"wording_folder": str(folder)})}
    command = [sys.executable, ROOT / "app.py"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | context, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("Error: wording_folder: in en.po, 'refusal.failure' leaves out {phone}.\n")
    assert not list(tmp_path.rglob("*.template.json"))


def test_the_wording_folder_is_relative_to_cdk_json(tmp_path, monkeypatch):
    folder = save(tmp_path / "wording", po({"refusal.failure": "Call {phone}."}))
    monkeypatch.chdir(folder)
    assert read(wording_folder=os.path.relpath(folder, ROOT)).catalogue.version != read().catalogue.version


def test_settings_that_need_each_other_are_refused_apart():
    with pytest.raises(SettingsError, match=r"^client_ids"):
        read(user_pool_id="us-east-1_Bank12345")
    with pytest.raises(SettingsError, match=r"^archive_days"):
        read(stage="prod", archive_days=0)
    with pytest.raises(SettingsError, match=r"^page_urls"):
        read(user_pool_id="us-east-1_Bank12345", client_ids="web1", page_urls="https://bank.example/help/")
    with pytest.raises(SettingsError, match=r"^fee_refund_kinds"):
        read(fee_refunds_per_year=1, fee_refund_largest=35)
    with pytest.raises(SettingsError, match=r"^fee_refund_largest"):
        read(fee_refunds_per_year=1, fee_refund_kinds="overdraft")
    with pytest.raises(SettingsError, match="result_chars can be at most"):
        read(result_chars=50_000)


@pytest.mark.parametrize("phone", ["159", "+1 (212) 555-0199", "020.7946.0000", "+44 (0)20 7946 0000"])
def test_a_phone_number_is_taken_as_a_bank_prints_it(phone):
    assert read(bank_phone=phone).settings.bank_phone == phone


def test_a_draft_guardrail_and_a_plain_http_origin_are_gaps_in_prod_alone():
    trial = {"guardrail_id": "gr1", "allowed_origins": "https://bank.example,http://localhost:3000"}
    added = set(read(stage="prod", **trial).gaps) - set(read(stage="prod").gaps)
    assert {gap.partition(":")[0] for gap in added} == {"guardrail_version", "allowed_origins"}
    assert not read(**trial).gaps


def test_a_misspelt_key_gets_a_suggestion():
    with pytest.raises(SettingsError, match="Did you mean bank_phone"):
        read(dev={"bankphone": "1"})


def test_cdks_own_context_is_left_alone():
    assert read(**{"@aws-cdk/core:flag": True, "acknowledged-issue-numbers": [1], "aws:cdk:x": 1}) == read()


def test_the_command_line_gives_as_text_what_the_file_gives_typed():
    typed = read(rounds=3, log_days=30, gateway_log_role=False, holidays=["US", "2031-01-02"])
    assert typed == read(rounds="3", log_days="30", gateway_log_role="false", holidays="US,2031-01-02")
    assert (typed.settings.limits.rounds, typed.options.log_days) == (3, 30)


def test_each_stage_has_its_block_and_a_top_level_key_wins():
    blocks = {"dev": {"rounds": 2}, "prod": {"rounds": 3}}
    assert read(**blocks).settings.limits.rounds == 2
    assert read(**blocks, stage="prod").settings.limits.rounds == 3
    assert read(**blocks, stage="prod", rounds=4).settings.limits.rounds == 4


@pytest.mark.parametrize(
    ("region", "profile"),
    [("us-west-2", "us."), ("eu-west-1", "eu."), ("ap-south-1", "apac."), ("eu-west-2", "")],
)
def test_the_default_model_suits_the_region(region, profile):
    assert read(region).settings.model == f"{profile}amazon.nova-micro-v1:0"


@pytest.mark.parametrize("region", ["sa-east-1", "us-west-1", "eu-central-2", "ap-east-1", "ap-south-2"])
def test_a_region_with_no_default_model_needs_one_named(region):
    with pytest.raises(SettingsError, match=rf"^model must be set.*{region}"):
        read(region)
    assert read(region, model="global.amazon.nova-2-lite-v1:0")


def test_the_demos_policies_and_number_are_noticed_in_disguise():
    disguised = read(stage="prod", policy_folder=str(DEMO_POLICIES), bank_phone="(800) 555 0100")
    assert [gap.partition(":")[0] for gap in disguised.gaps] == [
        "policy_folder",
        "bank_phone",
        "case_bus_arn",
    ]


def test_the_manual_lists_every_setting():
    assert KEYS - set(re.findall(r"`(\w+)`", (ROOT / "docs/settings.md").read_text())) == set()


def test_the_manuals_cognito_commands_match_the_service():
    cognito = botocore.session.Session().get_service_model("cognito-idp")
    operations = {xform_name(name, "-"): cognito.operation_model(name) for name in cognito.operation_names}
    commands = re.findall(r"`(admin-[a-z-]+)([^`]*)`", (ROOT / "docs/users.md").read_text())
    assert commands
    for command, options in commands:
        given = {"user-pool-id", "username", *re.findall(r"--([a-z-]+)", options)}
        request = operations[command].input_shape
        assert {xform_name(name, "-") for name in request.required_members} <= given
        assert given <= {xform_name(name, "-") for name in request.members}
