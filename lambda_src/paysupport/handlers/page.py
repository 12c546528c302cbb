"""The chat page, and what serves any page and its assets."""

import html
import json
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template
from urllib.parse import quote, urlsplit

from aws_lambda_powertools.event_handler import Response

from paysupport.agent.results import SourceWords
from paysupport.handlers import assets, signpost
from paysupport.handlers.responses import HEADERS
from paysupport.refusal import not_found
from paysupport.settings import Settings
from paysupport.tools.cases import CaseWords
from paysupport.tools.dispute_results import DisputeWords
from paysupport.wording.catalogue import Catalogue, all_messages, in_use
from paysupport.wording.page import PageWords
from paysupport.wording.refusals import RefusalWords
from paysupport.wording.spelling import MONTHS, SpellingWords

Catalogues = Mapping[str, Catalogue]  # by language

# What both the page and the answers say is one message, so that one override changes both.
_MESSAGES = (
    *PageWords,
    CaseWords.action_label,
    CaseWords.complaint_label,
    CaseWords.dispute_label,
    CaseWords.handoff_label,
    CaseWords.open_label,
    CaseWords.opened_label,
    CaseWords.resolved_label,
    CaseWords.urgent_label,
    DisputeWords.title_label,
    RefusalWords.failure,
    SourceWords.records,
    SpellingWords.date,
    *(all_messages()[f"short_month.{month}"] for month in MONTHS),
)


class _Html(Template):
    braceidpattern = r"[a-z_.]+"  # so that a message's id, such as `${page.sign_in}`, can be a slot


def index(settings: Settings, requested_path: str, catalogues: Catalogues | None = None) -> Response[str]:
    template = template_of("index.html") if settings.login_url else _Html(signpost.MARKUP)
    values = chat_values(template, settings, catalogues or {in_use().language: in_use()})
    values |= {"site": "page", "script": "main.js"}
    response = document(template, values, requested_path, settings.login_url, settings.client_ids)
    response.headers.update({"Content-Language": in_use().language, "Vary": "Accept-Language"})
    return response


def chat_values(template: Template, settings: Settings, catalogues: Catalogues) -> dict[str, str]:
    """What the chat's markup and scripts are told about the bank."""
    words = {
        language: {message.id: catalogue.template(message) for message in _MESSAGES}
        for language, catalogue in catalogues.items()
    }
    values = {
        "bank_name": settings.bank_name,
        "phone": settings.bank_phone,
        "dial": re.sub(r"[^\d+]", "", settings.bank_phone),
        "idle_minutes": str(settings.idle_minutes),
        "language": in_use().language,
        "languages": " ".join(settings.languages),
        # It is in the page because assets are cached, and an override must show at once.
        "words": json.dumps(words, ensure_ascii=False),
    }
    slots = template.get_identifiers()
    for message in PageWords:
        if message.id in slots:
            values[message.id] = message(bank_name=settings.bank_name, phone=settings.bank_phone)
    return values


def template_of(name: str) -> Template:
    return _Html((assets.WEB / name).read_text(encoding="utf-8"))


def document(
    template: Template,
    values: dict[str, str],
    path: str,
    login_url: str,
    client_ids: tuple[str, ...],
    framed_by: tuple[str, ...] = (),
) -> Response[str]:
    """A page that signs in at `login_url`, as the first of `client_ids`."""
    values = values | {
        # At `/prod`, with no slash, a relative link would leave the stage.
        "root": "" if path.endswith("/") else quote(f"/{path.lstrip('/')}/"),
        "version": assets.version(),
        "login_url": login_url.rstrip("/"),
        "client_id": client_ids[0] if client_ids else "",
    }
    body = template.substitute({name: html.escape(value) for name, value in values.items()})
    login = urlsplit(login_url)
    connect = f"'self' {login.scheme}://{login.netloc}" if login.netloc else "'self'"
    headers = document_headers(f"script-src 'self'; connect-src {connect}; form-action 'none'", framed_by)
    return Response(200, "text/html; charset=utf-8", body, headers)


def asset(name: str, version: str | None) -> Response[str]:
    """Each file costs an invocation, so browsers keep them: a release changes every link's `version`."""
    if name not in assets.sources():
        raise not_found("file")
    caching = {"Cache-Control": "max-age=31536000, immutable"} if version == assets.version() else {}
    kind = f"{assets.TYPES[Path(name).suffix]}; charset=utf-8"
    return Response(200, kind, assets.joined(name), HEADERS | caching)


def document_headers(also_allowed: str, framed_by: tuple[str, ...] = ()) -> dict[str, str]:
    ancestors = " ".join(framed_by) or "'none'"
    policy = (
        "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; "
        f"frame-ancestors {ancestors}; "
        f"require-trusted-types-for 'script'; trusted-types 'none'; {also_allowed}"
    )
    headers = HEADERS | {
        "Content-Security-Policy": policy,
        "Cross-Origin-Opener-Policy": "same-origin",
        "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=()",
        "Referrer-Policy": "no-referrer",
    }
    return headers if framed_by else headers | {"X-Frame-Options": "DENY"}
