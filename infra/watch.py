"""Alarms to one topic, and one dashboard. docs/alarms.md says what to do on each alarm."""

from functools import partial
from typing import get_args

from aws_cdk import Aws, Duration, Stack
from aws_cdk import aws_cloudwatch as cloudwatch
from aws_cdk import aws_iam as iam
from aws_cdk import aws_sns as sns
from aws_cdk.aws_apigateway import RestApi
from aws_cdk.aws_cloudwatch_actions import SnsAction
from aws_cdk.aws_sns_subscriptions import EmailSubscription
from constructs import Construct

from infra.config import Config
from infra.executor import Executor
from infra.feed import Feed
from infra.functions import Function
from infra.streams import StreamReader
from infra.vault import Vault
from paysupport.agent.outcomes import Outcome
from paysupport.handlers.telemetry import NAMESPACE

_LAG_SECONDS = 600
_DEADLINES = ("DeadlinesNear", "DeadlinesPassed")


class Watch(Construct):
    def __init__(
        self,
        scope: Construct,
        config: Config,
        vault: Vault,
        *,
        api: RestApi,
        feed: Feed,
        readers: list[StreamReader],
        executor: Executor | None,
        desk: Function,
        staff_token: Function | None,
    ) -> None:
        super().__init__(scope, "Watch")
        self._stage = config.options.stage
        self._alarms: list[cloudwatch.Alarm] = []
        self.topic = self._topic(config, vault)
        self._watch_answers(api, slow_seconds=config.settings.limits.deadline_seconds * 0.6)
        self._watch_desk(desk, staff_token)
        self._watch_pipelines(feed, readers)
        if executor:
            self._watch_actions(executor)
        self._dashboard(api, feed, readers, executor, desk)

    def _watch_answers(self, api: RestApi, slow_seconds: float) -> None:
        count = self._counted
        fallback_share = count("Fallbacks", "Average")  # each turn counts 0 or 1
        latency = count("TurnMilliseconds", "p95")  # quick polls would hide slow answers in the API's own
        self._alarm("Errors", api.metric_server_error(), "Customers or staff are getting 5xx replies.")
        self._alarm("Latency", latency, "Replies are slow.", at=slow_seconds * 1000, periods=3)
        self._alarm("Fallbacks", fallback_share, "The model is failing a fifth of turns.", at=0.2, periods=2)
        self._alarm("AccountOverrides", count("AccountOverrides"), "The model asked for another account.")
        self._alarm("AuditFailures", count("AuditFailures"), "An audit record could not be stored.")
        self._alarm("AuditTampering", count("AuditTampering"), "An audit record was changed or deleted.")
        self._alarm("UrgentHandoffs", count("UrgentHandoffs"), "A customer urgently needs a person.")

    def _watch_desk(self, desk: Function, staff_token: Function | None) -> None:
        # Counted every 15 minutes. A period with no count would clear the alarm, only for it to fire again.
        near, passed = (
            self._counted(name, "Maximum").with_(period=Duration.minutes(30)) for name in _DEADLINES
        )
        runs = near.with_(statistic="SampleCount")
        self._alarm("DeadlinesNear", near, "A dispute's deadline is near.")
        self._alarm("DeadlinesPassed", passed, "A dispute's deadline has passed.")
        self._alarm("DeadlinesUnwatched", runs, "Deadlines are not being checked.", periods=2, floor=True)
        self._alarm("DeskErrors", desk.function.metric_errors(), "The desk failed or timed out.")
        if staff_token:
            self._alarm("StaffSignInErrors", staff_token.function.metric_errors(), "Staff cannot sign in.")

    def _watch_pipelines(self, feed: Feed, readers: list[StreamReader]) -> None:
        dead_letters = feed.dead_letters.metric_approximate_number_of_messages_visible()
        oldest = feed.queue.metric_approximate_age_of_oldest_message()
        self._alarm("FeedDeadLetters", dead_letters, "Ledger events could not be applied.")
        self._alarm("FeedLag", oldest, "The ledger is falling behind.", at=_LAG_SECONDS)
        for reader in readers:
            name, age = reader.node.id, reader.function.metric("IteratorAge", statistic="Maximum")
            self._alarm(f"{name}FailedBatches", reader.saved, "A stream batch failed, and was saved.")
            self._alarm(f"{name}DroppedBatches", reader.dropped, "A failed batch could not be saved.")
            self._alarm(f"{name}Lag", age, "A table's stream is backing up.", at=reader.late_seconds * 1000)

    def _watch_actions(self, executor: Executor) -> None:
        function = executor.function
        self._alarm(
            "StuckActions", self._counted("StuckActions"), "The core did not settle an action in time."
        )
        self._alarm("ExecutorErrors", function.metric_errors(), "The executor failed or timed out.")
        # It is the sweep that counts stuck actions, so without one they would raise nothing.
        self._alarm(
            "ExecutorIdle", function.metric_invocations(), "No sweep is running.", periods=2, floor=True
        )

    def _counted(self, name: str, statistic: str = "Sum") -> cloudwatch.Metric:
        """A metric that the functions print."""
        dimensions = {"service": NAMESPACE, "stage": self._stage}
        return cloudwatch.Metric(
            namespace=NAMESPACE, metric_name=name, dimensions_map=dimensions, statistic=statistic
        )

    def _alarm(
        self,
        name: str,
        metric: cloudwatch.IMetric,
        meaning: str,
        at: float = 1,
        periods: int = 1,
        *,
        floor: bool = False,
    ) -> None:
        """Fires when the metric reaches `at`. For a `floor`, when it is below that or missing."""
        missing = cloudwatch.TreatMissingData
        alarm = cloudwatch.Alarm(
            self,
            name,
            alarm_name=f"{Stack.of(self).stack_name}-{name}",
            alarm_description=f"{meaning} See {name} in docs/alarms.md.",
            metric=metric,
            threshold=at,
            evaluation_periods=periods,
            comparison_operator=cloudwatch.ComparisonOperator.LESS_THAN_THRESHOLD if floor else None,
            treat_missing_data=missing.BREACHING if floor else missing.NOT_BREACHING,
        )
        alarm.add_alarm_action(SnsAction(self.topic))
        self._alarms.append(alarm)

    def _topic(self, config: Config, vault: Vault) -> sns.Topic:
        topic = sns.Topic(self, "Topic", master_key=vault.key, enforce_ssl=True)
        if config.options.alarm_email:
            topic.add_subscription(EmailSubscription(config.options.alarm_email))
        # Without both of these, alarms fire and nobody is told.
        for_alarms = partial(
            iam.PolicyStatement,
            principals=[iam.ServicePrincipal("cloudwatch.amazonaws.com")],
            conditions={"StringEquals": {"aws:SourceAccount": Aws.ACCOUNT_ID}},
        )
        topic.add_to_resource_policy(for_alarms(actions=["sns:Publish"], resources=[topic.topic_arn]))
        vault.key.add_to_resource_policy(
            for_alarms(actions=["kms:Decrypt", "kms:GenerateDataKey*"], resources=["*"])
        )
        return topic

    def _dashboard(
        self, api: RestApi, feed: Feed, readers: list[StreamReader], executor: Executor | None, desk: Function
    ) -> None:
        count = self._counted
        graphs: dict[str, list[cloudwatch.IMetric]] = {
            "Outcomes": [count(f"Outcome.{outcome}") for outcome in get_args(Outcome)],
            "Requests": [api.metric_count(), api.metric_client_error(), api.metric_server_error()],
            "Latency": [api.metric_latency(statistic=percentile) for percentile in ("p50", "p95", "p99")],
            "Rounds in a turn": [count("Rounds", "Average"), count("Rounds", "Maximum")],
            "Tokens": [count(name) for name in ("InputTokens", "CachedTokens", "OutputTokens")],
            "Safeguards": [count(name) for name in ("AccountOverrides", "RejectedDrafts", "UrgentHandoffs")],
            "Desk": [
                desk.function.metric_invocations(),
                desk.function.metric_errors(),
                desk.function.metric_throttles(),
            ],
            "Deadlines": [count(name, "Maximum") for name in _DEADLINES],
            "Ledger feed": [count(name) for name in ("FeedEvents", "FeedRefused", "FeedErrors")],
            "Dead letters": [
                feed.dead_letters.metric_approximate_number_of_messages_visible(),
                *(metric for reader in readers for metric in (reader.saved, reader.dropped)),
            ],
        }
        if executor:
            function = executor.function
            graphs["Actions"] = [count("SettledActions"), count("StuckActions")]
            graphs["Executor"] = [
                function.metric_invocations(),
                function.metric_errors(),
                function.metric_throttles(),
            ]
        dashboard = cloudwatch.Dashboard(self, "Dashboard", dashboard_name=f"{Aws.STACK_NAME}-{Aws.REGION}")
        dashboard.add_widgets(cloudwatch.AlarmStatusWidget(alarms=self._alarms, title="Alarms", width=24))
        dashboard.add_widgets(
            *(
                cloudwatch.GraphWidget(title=title, left=metrics, width=12)
                for title, metrics in graphs.items()
            )
        )
