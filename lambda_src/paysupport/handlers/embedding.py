"""The chat inside the bank's own page: the script that defines `<paysupport-chat>`, and its frame."""

import json

from aws_lambda_powertools.event_handler import Response

from paysupport.handlers import assets, page
from paysupport.handlers.responses import HEADERS
from paysupport.settings import Settings
from paysupport.wording.catalogue import using
from paysupport.wording.page import PageWords

_SCRIPT_WORDS = {
    "title": PageWords.heading,
    "unavailable": PageWords.chat_unavailable,
    "retry": PageWords.try_again,
}


def script(settings: Settings, catalogues: page.Catalogues) -> Response[str]:
    """Its address is in the bank's pages and cannot change with a release, so browsers keep it briefly."""
    words = {}
    for language, catalogue in catalogues.items():
        with using(catalogue):
            words[language] = {name: say(phone=settings.bank_phone) for name, say in _SCRIPT_WORDS.items()}
    deployment = json.dumps({"origins": settings.allowed_origins, "words": words})
    source = assets.sources()["paysupport-chat.js"]
    body = f'((deployment) => {{\n"use strict";\n{source}}})({deployment});\n'
    headers = HEADERS | {"Cache-Control": "max-age=300", "Vary": "Origin"}
    return Response(200, "text/javascript; charset=utf-8", body, headers)


def frame(settings: Settings, requested_path: str, catalogues: page.Catalogues) -> Response[str]:
    """The only page that may be framed. It never signs in, so it has no token but its parent's."""
    template = page.template_of("index.html")
    values = page.chat_values(template, settings, catalogues) | {"site": "embedded", "script": "embedded.js"}
    folder = requested_path.removesuffix("embedded")
    return page.document(template, values, folder, "", (), framed_by=settings.allowed_origins)
