"""The REST API."""

import json

from aws_cdk import Aws, Duration, RemovalPolicy
from aws_cdk import aws_apigateway as gateway
from aws_cdk import aws_cognito as cognito
from aws_cdk import aws_lambda as lambda_
from constructs import Construct

from infra.config import Config
from infra.conventions import accept, stateful
from infra.gateway_errors import add_problem_documents
from infra.vault import Vault
from paysupport.wording.catalogue import using

# No header, query string or body, so no token, sign-in code or message.
_ACCESS_LOG = {
    "request_id": "$context.requestId",
    "at": "$context.requestTime",
    "source_ip": "$context.identity.sourceIp",
    "customer": "$context.authorizer.claims.sub",
    "method": "$context.httpMethod",
    "path": "$context.path",
    "status": "$context.status",
    "error": "$context.error.responseType",
    "latency_ms": "$context.responseLatency",
}
_SUBJECT_LOG = {"subject": "$context.authorizer.principalId"}  # our own authorizer gives no `claims`
_VERDICT_LIFE = Duration.minutes(1)  # outlasts a burst of polls. The chat function checks expiry itself


class Api(Construct):
    """Made before its routes, since the sign-in that guards them needs its URL."""

    def __init__(self, scope: Construct, config: Config, vault: Vault) -> None:
        super().__init__(scope, "Api")
        options = config.options
        access_log = _ACCESS_LOG | (_SUBJECT_LOG if config.settings.oidc_issuer else {})
        self.rest = gateway.RestApi(
            self,
            "Rest",
            rest_api_name=Aws.STACK_NAME,
            endpoint_types=[gateway.EndpointType.REGIONAL],
            cloud_watch_role=options.gateway_log_role,
            # All of a Region's APIs log through one role, so removing it would silence the others.
            cloud_watch_role_removal_policy=RemovalPolicy.RETAIN if options.gateway_log_role else None,
            deploy_options=gateway.StageOptions(
                stage_name=options.stage,
                throttling_rate_limit=options.requests_per_second,
                throttling_burst_limit=2 * options.requests_per_second,
                tracing_enabled=True,
                access_log_destination=gateway.LogGroupLogDestination(vault.log_group("AccessLogs")),
                access_log_format=gateway.AccessLogFormat.custom(json.dumps(access_log)),
            ),
        )
        self.rest.node.try_remove_child("Endpoint")  # the stack's `Url` output, under a hashed name
        api = stateful(self.rest, "RestApi", retain=False)  # its id is in the URL that customers keep
        # The default admits TLS 1.0. This policy needs an access mode, and BASIC suits any custom domain.
        api.add_property_override("SecurityPolicy", "SecurityPolicy_TLS13_1_2_PFS_PQ_2025_09")
        api.add_property_override("EndpointAccessMode", "BASIC")
        # `rest.url` depends on the stage, and so on the function, which depends on the sign-in.
        origin = f"https://{self.rest.rest_api_id}.execute-api.{config.region}.amazonaws.com"
        self.url = f"{origin}/{options.stage}/"
        self.desk_url = f"{self.url}desk/"
        with using(config.catalogue):
            add_problem_documents(
                self.rest, config.settings.allowed_origins or (origin,), config.settings.bank_phone
            )

        stage = self.rest.deployment_stage
        accept(self.rest, "APIG2", "The function validates every request, and audits its refusals.")
        accept(stage, "APIG6", "Execution logs can hold parts of tokens. The access log has every request.")
        if not config.is_prod:
            accept(stage, "APIG3", "WAF is billed by the month, so only prod has it.")
        if role := self.rest.node.try_find_child("CloudWatchRole"):
            policy = "arn:<AWS::Partition>:iam::aws:policy/service-role/AmazonAPIGatewayPushToCloudWatchLogs"
            accept(role, f"IAM4[Policy::{policy}]", "API Gateway requires these rights of its logging role.")

    def serve(self, function: lambda_.IFunction, guard: cognito.IUserPool | lambda_.Function) -> None:
        """`guard` is a pool, whose ID tokens the gateway takes, or the function that verifies tokens."""
        authorizer: gateway.IAuthorizer
        if isinstance(guard, lambda_.Function):
            authorizer = gateway.TokenAuthorizer(
                self, "OidcAuthorizer", handler=guard, results_cache_ttl=_VERDICT_LIFE
            )
        else:
            authorizer = gateway.CognitoUserPoolsAuthorizer(self, "Authorizer", cognito_user_pools=[guard])
        integration = self._site("", "{name}", function, authorizer)
        self._open("OPTIONS", "/v1/{proxy+}", integration, "A browser's preflight never carries a token.")
        self._open("GET", "/embedded", integration, "The chat's frame is empty until it is given a token.")

    def serve_desk(self, function: lambda_.IFunction, pool: cognito.IUserPool, scopes: list[str]) -> None:
        authorizer = gateway.CognitoUserPoolsAuthorizer(self, "DeskAuthorizer", cognito_user_pools=[pool])
        self._site("/desk", "{name+}", function, authorizer, scopes)

    def _site(
        self,
        root: str,
        asset: str,
        function: lambda_.IFunction,
        authorizer: gateway.IAuthorizer,
        scopes: list[str] | None = None,
    ) -> gateway.Integration:
        """A page, and an API that takes the tokens of one issuer."""
        integration = gateway.LambdaIntegration(function, allow_test_invoke=False)
        guarded = self.rest.root.resource_for_path(f"{root}/v1/{{proxy+}}").add_method(
            "ANY", integration, authorizer=authorizer, authorization_scopes=scopes
        )
        if isinstance(authorizer, gateway.TokenAuthorizer):
            accept(guarded, "COG4", "Customers sign in at the bank's own OpenID provider.")
        reason = "The page and the API's description hold no customer data, and load before sign-in."
        for path in (root or "/", f"{root}/openapi.json", f"{root}/assets/{asset}"):
            self._open("GET", path, integration, reason)
        return integration

    def _open(self, verb: str, path: str, integration: gateway.Integration, reason: str) -> None:
        method = self.rest.root.resource_for_path(path).add_method(verb, integration)
        accept(method, "APIG4", reason)
        accept(method, "COG4", reason)
