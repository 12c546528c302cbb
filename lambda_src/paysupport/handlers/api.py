"""The function behind API Gateway."""

from functools import cache
from typing import Any

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.typing import LambdaContext

from paysupport.audit.chain import Origin
from paysupport.chat.modes import mode_of
from paysupport.chat.session import Session
from paysupport.handlers import IN_LAMBDA, end_cold_start, responses
from paysupport.handlers.http import HttpApi, Route, Serve
from paysupport.handlers.identity import customer_of, origin_of, signed_in_at
from paysupport.handlers.request import Request
from paysupport.handlers.routes import ROUTES
from paysupport.handlers.wiring import Services, deployed
from paysupport.store.dynamo import Dynamo


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    return _deployed_api()(event, context)


@cache
def _deployed_api() -> "Api":
    services = deployed()
    # Each is slow the first time.
    _ = services.db, services.bedrock, mode_of(services.settings).prompt_version()
    _ = [catalogue.version for catalogue in services.catalogues.values()]
    return Api(services)


class Api(HttpApi):
    def __init__(self, services: Services) -> None:
        public: dict[str, Serve] = {
            "/": self._page,
            "/embedded": self._frame,
            "/assets/paysupport-chat.js": self._element,
            "/assets/{name}": self._asset,
            "/openapi.json": self._spec,
        }
        super().__init__(services, ROUTES, public, services.settings.allowed_origins)

    def _origin(self) -> Origin:
        return origin_of(self._router.current_event, self._services.settings)

    def _caller(self, route: Route, origin: Origin, db: Dynamo) -> Request:
        services, event = self._services, self._router.current_event
        session = Session(
            customer=customer_of(origin, db),
            origin=origin,
            db=db,
            bedrock=services.bedrock,
            clock=services.clock,
            now=services.clock(),
            on_stored=services.telemetry.record_stored,
            signed_in_at=signed_in_at(event),
            catalogues=self._catalogues,
        )
        return Request(event, session)

    # The rest import what they need, so that a chat's cold start does not pay for it.

    def _page(self) -> Response[str]:
        from paysupport.handlers import page

        path = self._router.current_event.request_context.path
        return page.index(self._services.settings, path, self._catalogues)

    def _frame(self) -> Response[str]:
        from paysupport.handlers import embedding

        path = self._router.current_event.request_context.path
        return embedding.frame(self._services.settings, path, self._catalogues)

    def _element(self) -> Response[str]:
        from paysupport.handlers import embedding

        return embedding.script(self._services.settings, self._catalogues)

    def _asset(self, name: str) -> Response[str]:
        from paysupport.handlers import page

        return page.asset(name, self._router.current_event.query_string_parameters.get("v"))

    def _spec(self) -> Response[str]:
        from paysupport.handlers import openapi

        root = self._router.current_event.request_context.path.rstrip("/").rpartition("/")[0]
        return responses.ok(openapi.document(self._services.settings, server=root or "/"))


# What is done while the function initialises is in its SnapStart snapshot.
if IN_LAMBDA:
    _deployed_api()
end_cold_start()
