"""The desk's page, from `web/desk`. It is in English, and shares the chat page's helpers and policy."""

import json
from typing import get_args

from aws_lambda_powertools.event_handler import Response

from paysupport.bank.cases import CaseKind
from paysupport.bank.currencies import DECIMAL_PLACES
from paysupport.bank.dispute_questions import QuestionWords
from paysupport.bank.staff import ROLES
from paysupport.desk.meanings import RULES, SUPERSEDED, WHY_STAFF
from paysupport.handlers import page
from paysupport.settings import Settings

# The shared scripts ask for these by the ids that they have on the chat page.
_WORDS = {
    "page.not_signed_in": "You are not signed in. Please try again.",
    "page.offline": "The desk cannot be reached. Check your connection, and try again.",
    "page.session_expired": "Your session has ended. Sign in again: your drafts are kept.",
    "page.signed_out": "You are signed out.",
    "page.signed_out_offline": "You are signed out here. The sign-in service will be told once it answers.",
    "page.signed_out_when_idle": "You were away, so you were signed out. Your drafts are kept.",
    "page.too_slow": "The desk is taking too long to answer. Try again.",
    "refusal.failure": "Something went wrong. Please try again.",
}


def index(settings: Settings, requested_path: str) -> Response[str]:
    terms = {
        "zone": settings.time_zone,
        "roles": ROLES,
        "kinds": get_args(CaseKind),
        "places": {currency: places for currency, places in DECIMAL_PLACES.items() if places != 2},
        "questions": {question.name: question.value for question in QuestionWords},
        "rules": RULES,
        "whyStaff": WHY_STAFF,
        "superseded": SUPERSEDED,
    }
    values = {
        "bank_name": settings.bank_name,
        "idle_minutes": str(settings.staff_idle_minutes),
        "words": json.dumps({"en": _WORDS}),
        "terms": json.dumps(terms),
    }
    template = page.template_of("desk/index.html")
    return page.document(
        template, values, requested_path, settings.staff_login_url, settings.staff_client_ids
    )
