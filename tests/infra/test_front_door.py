"""Sign-in, the API and its firewall."""

import re

import botocore.session
import msgspec

from paysupport.handlers.desk_routes import DESK_ROUTES
from paysupport.handlers.routes import ROUTES
from paysupport.handlers.schemas import Problem
from paysupport.refusal import STATUS
from paysupport.settings import Limits


def routes(stack):
    def path(reference):
        if reference == "<RestApi.RootResourceId>":
            return ""
        resource = stack[reference.strip("<>")]
        return f"{path(resource['ParentId'])}/{resource['PathPart']}"

    methods = stack.all("ApiGateway::Method").values()
    return {f"{m['HttpMethod']} {path(m['ResourceId']) or '/'}": m for m in methods}


def test_only_the_pages_and_preflights_need_no_token_and_each_api_trusts_one_pool(stack):
    def guard(method):
        if method["AuthorizationType"] == "NONE":
            return None
        [pool] = stack[method["AuthorizerId"].strip("<>")]["ProviderARNs"]
        is_customers = pool == "<UserPool.Arn>" or pool.endswith(f"/{stack.outputs['UserPoolId']}")
        return "customers" if is_customers else pool, method.get("AuthorizationScopes")

    assert {route: guard(method) for route, method in routes(stack).items()} == {
        "ANY /v1/{proxy+}": ("customers", None),
        "OPTIONS /v1/{proxy+}": None,
        "GET /": None,
        "GET /embedded": None,
        "GET /openapi.json": None,
        "GET /assets/{name}": None,
        "ANY /desk/v1/{proxy+}": (
            "<StaffPool.Arn>",
            ["openid", "desk/agent", "desk/analyst", "desk/supervisor"],
        ),
        "GET /desk": None,
        "GET /desk/openapi.json": None,
        "GET /desk/assets/{name+}": None,
    }


def test_the_embedded_chats_frame_script_and_calls_all_reach_a_function_that_knows_the_origins(configured):
    methods = routes(configured)
    used = ("GET /embedded", "GET /assets/{name}", "ANY /v1/{proxy+}", "OPTIONS /v1/{proxy+}")

    assert all(methods[route]["Integration"] == methods["GET /"]["Integration"] for route in used)
    assert any(
        p["SourceArn"].endswith("/GET/embedded") for p in configured.all("Lambda::Permission").values()
    )
    assert configured.variables["PAYSUPPORT_ALLOWED_ORIGINS"] == "https://bank.example"


def test_every_route_is_under_the_path_that_the_authorizer_guards():
    paths = {route.path for route in ROUTES}
    assert {"/v1/cards", "/v1/actions/{id}"} <= paths
    assert all(path.startswith("/v1/") for path in paths)
    assert all(route.path.startswith("/desk/v1/") for route in DESK_ROUTES)


def test_nobody_signs_themselves_up_and_prod_requires_mfa(dev, prod):
    assert all(s["UserPool"]["AdminCreateUserConfig"]["AllowAdminCreateUserOnly"] for s in (dev, prod))
    assert prod["UserPool"]["MfaConfiguration"] == "ON"
    assert dev["UserPool"]["IssuerConfiguration"] == {"Type": "ORIGINAL"}
    assert (
        "ALLOW_ADMIN_USER_PASSWORD_AUTH"
        not in prod.of_customers("Cognito::UserPoolClient")["ExplicitAuthFlows"]
    )


def test_the_page_signs_in_by_code_flow_and_can_write_no_attribute_that_matters(dev, prod):
    for stack, stage, page_urls in ((dev, "dev", []), (prod, "prod", ["https://help.bank.example/"])):
        client = stack.of_customers("Cognito::UserPoolClient")
        assert client["WriteAttributes"] == ["locale"]  # an empty list would allow them all
        assert (client["AllowedOAuthFlows"], client["AllowedOAuthScopes"]) == (["code"], ["openid"])
        url = f"https://<RestApi>.execute-api.us-east-1.amazonaws.com/{stage}/"
        assert client["CallbackURLs"] == client["LogoutURLs"] == [url, *page_urls]
        assert stack.outputs["Url"] == url
        assert (client["IdTokenValidity"], client["TokenValidityUnits"]["IdToken"]) == (15, "minutes")
        assert stack.of_customers("Cognito::UserPoolDomain")["ManagedLoginVersion"] == 2
        assert (
            stack.of_customers("Cognito::ManagedLoginBranding")["ClientId"]
            == stack.variables["PAYSUPPORT_CLIENT_IDS"]
        )


def test_a_banks_own_pool_is_trusted_and_never_changed(configured):
    cognito = {name: r for name, r in configured.resources.items() if r["Type"].startswith("AWS::Cognito")}
    assert {r["Properties"].get("UserPoolId", f"<{name}>") for name, r in cognito.items()} == {"<StaffPool>"}
    assert configured.outputs["UserPoolId"] == "us-east-1_Bank12345"
    assert configured.variables["PAYSUPPORT_ISSUER"].endswith("us-east-1.amazonaws.com/us-east-1_Bank12345")
    assert configured.outputs["OwnsUserPool"] == "false"


def test_the_api_is_regional_throttled_and_logs_no_token_or_body(stack):
    assert stack["RestApi"]["EndpointConfiguration"]["Types"] == ["REGIONAL"]
    stage = stack.one("ApiGateway::Stage")
    [method] = stage["MethodSettings"]
    assert method["ThrottlingRateLimit"] == 100
    assert not method.get("DataTraceEnabled") and "LoggingLevel" not in method
    assert stage["AccessLogSetting"]["DestinationArn"] == "<AccessLogs.Arn>"
    logged = stage["AccessLogSetting"]["Format"].lower()
    assert not any(word in logged for word in ("$input", "header", "query", "token", "message"))


def test_the_api_needs_tls_1_2_or_later(stack):
    gateway, api = botocore.session.Session().get_service_model("apigateway"), stack["RestApi"]
    assert api["SecurityPolicy"].startswith("SecurityPolicy_TLS13_1_2_")
    for name in ("SecurityPolicy", "EndpointAccessMode"):
        assert api[name] in gateway.shape_for(name).enum


def test_the_gateways_own_errors_are_problem_documents_that_a_browser_can_read(configured):
    responses = {r["ResponseType"]: r for r in configured.all("ApiGateway::GatewayResponse").values()}
    assert {"DEFAULT_4XX", "DEFAULT_5XX", "UNAUTHORIZED", "THROTTLED", "WAF_FILTERED"} <= responses.keys()
    for response in responses.values():
        problem = msgspec.json.decode(response["ResponseTemplates"]["application/json"], type=Problem)
        headers = {name.rpartition(".")[2]: value for name, value in response["ResponseParameters"].items()}
        assert problem.status == int(response["StatusCode"]) == STATUS.get(problem.code, 403)
        assert headers["Content-Type"] == "'application/problem+json'"
        assert headers["Access-Control-Allow-Origin"] == "'https://bank.example'"
        assert problem.status < 500 or "+44 20 7946 0000" in problem.detail
        assert "First" not in problem.detail  # the gateway would expand a `$` in a bank's name


def test_the_gateways_failure_is_in_the_banks_wording_and_names_no_variable(configured):
    responses = {r["ResponseType"]: r for r in configured.all("ApiGateway::GatewayResponse").values()}
    template = responses["DEFAULT_5XX"]["ResponseTemplates"]["application/json"]
    assert msgspec.json.decode(template)["detail"] == 'Our "$context" is down. Call +44 20 7946 0000.'
    assert "$" not in template.replace("$context.requestId", "")


def test_prods_firewall_blocks_no_message_for_its_size_or_wording_and_samples_nothing(prod):
    assert prod.one("WAFv2::WebACLAssociation")["ResourceArn"].count("<RestApi>") == 1
    acl = prod.one("WAFv2::WebACL")
    assert not any(part["VisibilityConfig"]["SampledRequestsEnabled"] for part in [acl, *acl["Rules"]])
    statements = {rule["Name"]: rule["Statement"] for rule in acl["Rules"]}
    common = statements["AWSManagedRulesCommonRuleSet"]["ManagedRuleGroupStatement"]
    counted = {rule["Name"] for rule in common["RuleActionOverrides"] if "Count" in rule["ActionToUse"]}
    on_bodies = ("SizeRestrictions", "CrossSiteScripting", "GenericLFI", "GenericRFI", "EC2MetaDataSSRF")
    assert {f"{rule}_BODY" for rule in on_bodies} <= counted


def test_what_is_polled_is_limited_by_token_and_all_else_by_address(prod):
    rates = {r["Name"]: r["Statement"].get("RateBasedStatement") for r in prod.one("WAFv2::WebACL")["Rules"]}
    by_address, by_token, flood = rates["RequestsPerIp"], rates["PollsPerToken"], rates["PollsPerIp"]
    polled = by_token["ScopeDownStatement"]
    assert by_address["ScopeDownStatement"] == {"NotStatement": {"Statement": polled}}
    assert (by_address["Limit"], flood["Limit"], flood["ScopeDownStatement"]) == (2000, 24_000, polled)
    assert [key["Header"]["Name"] for key in by_token["CustomKeys"]] == ["authorization"]
    assert by_token["Limit"] > 5 * Limits().calls_per_minute

    pattern = polled["RegexMatchStatement"]["RegexString"]
    matched = {r.path for r in (*ROUTES, *DESK_ROUTES) if re.search(pattern, f"/prod{r.path}")}
    assert matched == {"/v1/conversations/{id}/messages", "/v1/actions/{id}", *(r.path for r in DESK_ROUTES)}
