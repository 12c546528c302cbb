import json
import re

from infra.bundle import PACKAGE, ROOT
from paysupport_cli.sandbox.replies import calls, says
from paysupport_cli.sandbox.scripted import repeat_results
from tests.infra.test_functions import schedule_of

_KEYWORDS = {"filter", "display", "sort", "asc", "desc", "and", "in", "stats", "by", "sum", "count", "bin"}


def fields_of(value, path=""):
    """As Logs Insights names them."""
    if not isinstance(value, dict | list):
        return {path.lstrip(".")}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {field for key, item in items for field in fields_of(item, f"{path}.{key}")}


def test_every_field_in_a_saved_query_is_in_the_logged_records(dev, bank, mike):
    mike.use("get_balance")
    bank.configure(answers="prose", judge="always")
    bank.model.will(calls(("get_balance", {})), repeat_results, says("PASS"))
    mike.ask()
    records = [line for line in bank.logged() if "event" in line]
    queries = dev.all("Logs::QueryDefinition").values()
    assert len(queries) >= 6
    for query in queries:
        text = query["QueryString"]
        types = re.findall(r'"(\w+)"', "".join(re.findall(r"event\.type (?:= \S+|in \[.*\])", text)))
        assert set(types) <= {record["event"]["type"] for record in records}
        logged = {f for r in records if not types or r["event"]["type"] in types for f in fields_of(r)}
        named = set(re.findall(r"\b[a-z][\w.]*", re.sub(r'"[^"]*"', "", text))) - _KEYWORDS
        assert named and named <= logged, query["Name"]
        assert {"<ChatLogs>", "<DeskLogs>"} <= set(query["LogGroupNames"])


def test_every_metric_that_is_watched_is_one_that_a_function_prints(prod, bank, mike):
    mike.use("get_balance")
    [printed] = [line["_aws"]["CloudWatchMetrics"][0] for line in bank.logged() if "_aws" in line]
    source = "".join(file.read_text() for file in PACKAGE.rglob("*.py"))
    alarms = [a for a in prod.all("CloudWatch::Alarm").values() if a.get("Namespace") == printed["Namespace"]]
    assert {"AuditTampering", "AuditFailures", "AccountOverrides", "UrgentHandoffs"} <= {
        alarm["MetricName"] for alarm in alarms
    }
    for alarm in alarms:
        assert {dimension["Name"] for dimension in alarm["Dimensions"]} == set(printed["Dimensions"][0])
    widgets = json.loads(prod.one("CloudWatch::Dashboard")["DashboardBody"])["widgets"]
    graphed = [m[1] for w in widgets for m in w["properties"].get("metrics", []) if m[0] == "paysupport"]
    assert {"CachedTokens", "Outcome.no_choice"} <= set(graphed)
    for name in [alarm["MetricName"] for alarm in alarms] + graphed:
        assert re.search(rf"\b{name}=", source) or name.startswith("Outcome."), name


def test_deadlines_are_counted_in_every_period_of_their_alarm_and_a_silence_raises_another(dev):
    assert schedule_of(dev, "desk")[1] == "rate(15 minutes)"
    alarms = {a["AlarmName"].rpartition("-")[2]: a for a in dev.all("CloudWatch::Alarm").values()}
    near, silent = alarms["DeadlinesNear"], alarms["DeadlinesUnwatched"]
    assert (near["MetricName"], near["Threshold"], near["Period"]) == ("DeadlinesNear", 1, 2 * 15 * 60)
    assert (silent["Statistic"], silent["TreatMissingData"]) == ("SampleCount", "breaching")
    assert alarms["DeskErrors"]["Dimensions"][0]["Value"] == f"<{dev.functions['desk']['Id']}>"


def test_every_alarm_reaches_the_operator_and_has_a_page_in_the_manual(configured):
    manual, topic = (ROOT / "docs/alarms.md").read_text(), configured.outputs["AlarmTopicArn"]
    for alarm in configured.all("CloudWatch::Alarm").values():
        assert alarm["AlarmActions"] == [topic]
        assert f"`{alarm['AlarmName'].removeprefix('paysupport-prod-')}`" in manual
    assert configured.one("SNS::Subscription")["Endpoint"] == "oncall@bank.example"
    statements = configured.one("SNS::TopicPolicy")["PolicyDocument"]["Statement"]
    assert [s["Principal"] for s in statements if s["Effect"] == "Allow"] == [
        {"Service": "cloudwatch.amazonaws.com"}
    ]
