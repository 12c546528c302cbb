"""Each test makes new clients and apps, for which libraries would work the same things out again."""

from functools import cache

import typer.testing
from botocore import client, hooks, loaders, regions
from httpx._transports import default as httpx_transport
from werkzeug.routing import Rule


def reuse_what_libraries_work_out():
    _once(client.ClientCreator, "_load_service_model", lambda _, *service: service)
    _once(client.ClientCreator, "_create_api_method", lambda _, *operation: operation)
    _once(hooks.EventAliaser, "_alias_event_name", lambda _, event: event)
    # botocore edits a service's model once it is loaded, so moto must load its own.
    _once(loaders.JSONFileLoader, "load_file", lambda by, path: (path, "service-2" in path and by))
    _once(regions, "EndpointProvider", lambda ruleset_data, **_: id(ruleset_data))
    _once(Rule, "_compile_builder", lambda rule, append_unknown: (rule.rule, append_unknown))
    httpx_transport.create_ssl_context = cache(httpx_transport.create_ssl_context)
    typer.testing._get_command = cache(typer.testing._get_command)


def _once(owner, name, key_of):
    work, done = getattr(owner, name), {}

    def recall(*arguments, **named):
        if (key := key_of(*arguments, **named)) not in done:
            done[key] = work(*arguments, **named), arguments, named  # kept, so that no id is used twice
        return done[key][0]

    setattr(owner, name, recall)
