"""A small API Gateway: it verifies the token, builds the real proxy event and calls the real handler."""

import base64
import time
import uuid
from collections.abc import Callable
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext
from flask import Flask, Request, Response, jsonify, request
from werkzeug.exceptions import RequestEntityTooLarge

from paysupport.handlers import responses
from paysupport.handlers.api import Api
from paysupport.handlers.desk import DeskApi
from paysupport.handlers.http import HttpApi
from paysupport.handlers.wiring import Services
from paysupport.refusal import Refusal
from paysupport_cli.sandbox.cognito import UserPool
from paysupport_cli.sandbox.managed_login import ManagedLogin
from paysupport_cli.sandbox.provider_guard import ProviderGuard
from paysupport_cli.sandbox.staff_login import StaffLogin
from paysupport_cli.sandbox.staff_pool import StaffPool

_LARGEST_BODY = 6 * 2**20  # Lambda's limit


class Function:
    """Like Lambda, it gives each concurrent request an environment of its own, and reuses idle ones."""

    def __init__(self, services: Services, api: Callable[[Services], HttpApi] = Api) -> None:
        self.services = services
        self._start = api
        self._idle: SimpleQueue[HttpApi] = SimpleQueue()
        self._idle.put(api(services))  # now, so that a bad override stops the sandbox from starting

    def invoke(self, event: dict[str, Any]) -> dict[str, Any]:
        try:
            api = self._idle.get_nowait()
        except Empty:
            api = self._start(self.services)
        response = api(event, LambdaContext())
        self._idle.put(api)
        return response


def proxy_event(
    method: str,
    path: str,
    claims: dict[str, str] | None,
    body: str = "",
    headers: dict[str, str] | None = None,
    query: dict[str, str] | None = None,
) -> dict[str, Any]:
    headers = headers or {}
    context = {
        "requestId": str(uuid.uuid4()),
        "requestTimeEpoch": int(time.time() * 1000),
        "stage": "sandbox",
        "httpMethod": method,
        "path": path,
        "identity": {"sourceIp": "127.0.0.1", "userAgent": headers.get("User-Agent")},
    }
    return {
        "resource": path,
        "path": path,
        "httpMethod": method,
        "headers": headers,
        "multiValueHeaders": {name: [value] for name, value in headers.items()},
        "queryStringParameters": query or None,
        "multiValueQueryStringParameters": {name: [value] for name, value in query.items()}
        if query
        else None,
        "requestContext": context | ({"authorizer": {"claims": claims}} if claims else {}),
        "body": body or None,
        "isBase64Encoded": False,
    }


def gateway_app(function: Function, users: UserPool, model_label: str = "") -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_BODY
    app.register_blueprint(ManagedLogin(users, function.services, model_label).blueprint())
    staff, desk = StaffPool(users.cloud), cache(lambda: Function(function.services, DeskApi))
    app.register_blueprint(StaffLogin(staff, function.services, model_label).blueprint())
    settings = function.services.settings
    provider = ProviderGuard(settings) if settings.oidc_issuer else None

    def for_allowed_origins(response: Response) -> Response:
        if request.origin in settings.allowed_origins:
            response.access_control_allow_origin = request.origin
        return response

    @app.post("/sandbox/login")
    def login() -> Response:
        body = request.get_json(force=True, silent=True)
        if not isinstance(body, dict) or not isinstance(body.get("username"), str):
            raise Refusal("invalid_request", 'Send JSON like {"username": "mike"}.')
        name = body["username"].lower()
        pool = staff if name not in users.usernames() and name in staff.usernames() else users
        if provider and pool is users:
            raise Refusal(
                "invalid_request",
                f"Customers sign in at {settings.oidc_issuer} while PAYSUPPORT_OIDC_ISSUER is set.",
            )
        return for_allowed_origins(jsonify(token=pool.sign_in(name, function.services.clock())))

    @app.before_request
    def proxy() -> Response | None:
        """Whatever the sandbox has no route of its own for goes to the function, however odd it is."""
        if request.url_rule:
            return None
        is_for_staff = f"{request.path}/".startswith("/desk/")
        event = _event_of(request, staff if is_for_staff else provider or users)
        reply = (desk() if is_for_staff else function).invoke(event)
        content = base64.b64decode(reply["body"]) if reply["isBase64Encoded"] else reply["body"]
        return Response(content, reply["statusCode"], reply["multiValueHeaders"])

    @app.errorhandler(Refusal)
    def refuse(refusal: Refusal) -> Response:
        problem = responses.problem(refusal, str(uuid.uuid4()))
        # Or the bank's page could not tell that it is a 401.
        return for_allowed_origins(Response(problem.body, problem.status_code, problem.headers))

    @app.errorhandler(RequestEntityTooLarge)
    def too_large(_: Exception) -> Response:
        return refuse(Refusal("body_too_large", "The request body is far too large."))

    return app


def _event_of(request: Request, guard: UserPool | ProviderGuard) -> dict[str, Any]:
    guarded = request.path.startswith(("/v1/", "/desk/v1/")) and request.method != "OPTIONS"
    token = request.headers.get("Authorization", "")
    claims = guard.claims(token) if guarded and isinstance(guard, UserPool) else None
    query = {name: values[-1] for name, values in request.args.lists()}
    body, headers = request.get_data(as_text=True), dict(request.headers)
    event = proxy_event(request.method, request.path, claims, body, headers, query)
    if guarded and isinstance(guard, ProviderGuard):
        event["requestContext"]["authorizer"] = guard.admit(token, request.method, request.path)
    # Mounted under a prefix, the gateway is a stage, which the context's path alone shows.
    event["requestContext"]["path"] = request.script_root + request.environ["PATH_INFO"]
    return event
