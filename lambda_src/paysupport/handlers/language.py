"""The language that a request asks for."""

import re
from collections.abc import Sequence

from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEvent

_RANGE = re.compile(r"\s*([a-z]{2,3})(?:[-_][\w-]*)?\s*(?:;\s*q=([01](?:\.\d*)?)\s*)?")  # es-MX;q=0.8


def requested_language(event: APIGatewayProxyEvent, served: Sequence[str]) -> str:
    """By `?language=`, or else by Accept-Language, or else the first that is served."""
    chosen = event.query_string_parameters.get("language") or ""
    wanted = [*_by_preference(chosen), *_by_preference(event.headers.get("Accept-Language") or "")]
    return next((language for language in wanted if language in served), served[0])


def _by_preference(header: str) -> list[str]:
    ranges = (_RANGE.fullmatch(part) for part in header.lower().split(","))
    weighted = [(found[1], float(found[2] or 1)) for found in ranges if found]
    return [language for language, weight in sorted(weighted, key=lambda each: -each[1]) if weight]
