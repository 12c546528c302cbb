"""Typed settings and limits. The field `bank_name` is read from `PAYSUPPORT_BANK_NAME`, and so on."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any, Literal, TypeVar, get_origin
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from msgspec import Meta, Struct

from paysupport.languages import ENGLISH, translated

PREFIX = "PAYSUPPORT_"
GATEWAY_TIMEOUT_SECONDS = 29
FUNCTION_TIMEOUT_SECONDS = 28
DEMO_PHONE = "1-800-555-0100"

Count = Annotated[int, Meta(ge=1)]
Days = Annotated[int, Meta(ge=1, le=36_500)]  # bounded, so that adding one to a date cannot overflow
Minutes = Annotated[int, Meta(ge=1, le=365 * 24 * 60)]
IdleMinutes = Annotated[int, Meta(ge=2, le=24 * 60)]  # the last minute is the warning
Seconds = Annotated[float, Meta(gt=0)]
Text = Annotated[str, Meta(min_length=1)]
Price = Annotated[str, Meta(pattern=r"^(?:\d{1,9}(?:\.\d{1,3})?)?\Z")]  # in the account's currency
Hours = Annotated[str, Meta(pattern=r"^(?:[01]\d|2[0-3]):[0-5]\d-(?:[01]\d|2[0-3]):[0-5]\d\Z")]
Switch = Literal["auto", "on", "off"]  # `auto` goes by the model's id
_ISSUER = r"(?:https://[A-Za-z0-9.-]+|http://(?:localhost|127\.0\.0\.1))(?::\d{1,5})?(?:/[!$-;=@-~]*)?"


class SettingsError(ValueError):
    """A setting has a value that it cannot take."""


class Limits(Struct, frozen=True, kw_only=True):
    """Every bound on a turn."""

    deadline_seconds: Seconds = 25  # a whole request, retries included; under the gateway's 29
    closing_seconds: Seconds = 3  # the end of the deadline, kept for the closing audit write
    rounds: Count = 5  # model calls in a turn, a retry included and the judge's apart
    calls_per_round: Count = 5
    results_per_turn: Count = 10  # with `result_chars`, keeps a stored turn within one DynamoDB item
    result_chars: Count = 12_000  # one tool result, as JSON
    output_tokens: Count = 1_000  # one model reply; Nova fails a tool call that it has to cut short
    turn_tokens: Count = 60_000  # input and output of all the rounds
    message_chars: Count = 2_000
    body_bytes: Count = 32_000  # holds the longest message even if every character is escaped
    turns_per_minute: Count = 20  # for each customer
    requests_per_minute: Count = 60  # for each customer: handoffs, and refusals that are audited
    calls_per_minute: Count = 240  # for each customer or member of staff: all the other routes together
    history_turns: Count = 6  # earlier exchanges that the model sees
    ledger_items: Count = 5_000  # transactions that one tool call may read

    def __post_init__(self) -> None:
        if self.closing_seconds >= self.deadline_seconds:
            raise SettingsError("deadline_seconds must be longer than closing_seconds")

    @property
    def lease_seconds(self) -> float:
        """Outlasts the function, so a turn that lost its lease is no longer running."""
        return max(self.deadline_seconds, FUNCTION_TIMEOUT_SECONDS) + 2


class Settings(Struct, frozen=True, kw_only=True):
    limits: Limits = Limits()
    stage: Text = "dev"

    model: Text = "us.amazon.nova-micro-v1:0"
    answers: Literal["facts", "prose"] = "facts"  # whether code or the model words an answer
    require_tool: Switch = "auto"  # in a turn's first model call
    prompt_cache: Switch = "auto"
    judge: Literal["off", "auto", "always"] = "auto"  # of prose only, where `auto` is `always`
    judge_model: str = ""  # the same as `model` when empty
    guardrail_id: str = ""
    guardrail_version: Text = "DRAFT"

    bank_name: Text = "Example Bank"
    bank_phone: Text = DEMO_PHONE
    time_zone: Text = "America/New_York"
    holidays: tuple[str, ...] = ("US",)  # ISO dates; "US" stands for the Federal Reserve's calendar
    open_saturdays: bool = False  # they then count towards deadlines, though no payment settles on one
    opening_hours: Hours = "09:00-17:00"  # of the desk, on business days
    reply_minutes: Minutes = 30  # within which it usually replies while it is open
    complaint_business_days: Days = 10  # within which a complaint is answered
    languages: tuple[str, ...] = (ENGLISH,)  # those served; the first is the default
    policy_folder: str = ""  # the bundled `policies` folder when empty
    wording_folder: str = ""  # the bank's own wording; any that the stack bundled when empty
    balance_stale_minutes: Minutes = 24 * 60

    # Regulation E, 12 CFR 1005.11
    dispute_notice_days: Days = 60
    dispute_decision_business_days: Days = 10
    dispute_resolution_days: Days = 45
    dispute_extended_days: Days = 90
    dispute_new_account_business_days: Days = 20
    dispute_check_notice_days: Days = 30  # UCC 4-406, or the bank's account agreement
    credit_approval_over: Price = "1000"  # a dispute's credits above it need a supervisor; none do when empty
    deadline_warning_days: Days = 2  # business days before a deadline, from which it counts as near

    proposal_minutes: Minutes = 30
    recent_sign_in_minutes: Minutes = 10  # within which a customer may unlock or replace a card
    action_minutes: Minutes = 5  # that the core has for an order, before it goes to staff
    stop_payment_fee: Price = ""  # free when empty
    fee_refund_kinds: tuple[str, ...] = ()  # words in a fee's description, such as "overdraft"
    fee_refund_largest: Price = ""
    fee_refunds_per_year: Annotated[int, Meta(ge=0)] = 0  # on one account; none when 0

    core_actions: tuple[str, ...] = ()  # the kinds that the core takes; staff do the rest
    core_url: str = ""  # this and the next two are given to the executor alone
    core_auth: Literal["oauth", "iam"] = "oauth"
    core_secret: str = ""

    conversation_days: Days = 30
    audit_table_days: Days = 400  # after which a record is in the archive alone

    issuer: str = ""
    client_ids: tuple[str, ...] = ()  # the page signs in with the first
    login_url: str = ""  # Cognito's managed login
    oidc_issuer: str = ""  # the bank's own OpenID provider, which takes the place of those three
    oidc_audiences: tuple[str, ...] = ()  # a token's `aud` must hold one
    staff_issuer: str = ""  # these three are the desk's own
    staff_client_ids: tuple[str, ...] = ()  # its page signs in with the first; the others are machines
    staff_login_url: str = ""
    allowed_origins: tuple[str, ...] = ()  # whose pages may embed the chat, and call the API
    idle_minutes: IdleMinutes = 10  # without a key or a touch, after which the chat page signs out
    staff_idle_minutes: IdleMinutes = 15  # and the desk

    customers_table: Text = "paysupport-customers"
    ledger_table: Text = "paysupport-ledger"
    conversations_table: Text = "paysupport-conversations"
    cases_table: Text = "paysupport-cases"
    audit_table: Text = "paysupport-audit"
    archive_bucket: Text = "paysupport-archive"
    event_bus: Text = "default"

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.time_zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise SettingsError(f"time_zone: {self.time_zone!r} is not a name like Europe/London") from None
        for holiday in set(self.holidays) - {"US"}:
            try:
                date.fromisoformat(holiday)
            except ValueError:
                raise SettingsError(f"holidays: {holiday!r} is neither US nor a YYYY-MM-DD date") from None
        if not self.languages or len(set(self.languages)) < len(self.languages):
            raise SettingsError("languages must name at least one language, and none twice")
        for language in self.languages:
            if language != ENGLISH and language not in translated():
                known = ", ".join((ENGLISH, *translated()))
                raise SettingsError(f"languages: {language!r} is not one of {known}")
        if self.opening_hours[:5] >= self.opening_hours[6:]:
            raise SettingsError("opening_hours must close after they open, as in 09:00-17:00")
        if self.audit_table_days <= self.conversation_days:
            raise SettingsError("audit_table_days must be more than conversation_days")
        if self.oidc_issuer and not re.fullmatch(_ISSUER, self.oidc_issuer):
            raise SettingsError("oidc_issuer must be a URL like https://login.bank.example, with no query")
        if "/.well-known/" in self.oidc_issuer:
            raise SettingsError("oidc_issuer is the `iss` of the tokens, so it stops before /.well-known/")
        if bool(self.oidc_issuer) != bool(self.oidc_audiences):
            raise SettingsError("oidc_issuer and oidc_audiences need each other")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def is_judged(self) -> bool:
        return self.answers == "prose" and self.judge != "off"

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Settings":
        return read_fields(cls, environment, limits=read_fields(Limits, environment))


_S = TypeVar("_S", bound=Struct)


def read_fields(kind: type[_S], environment: Mapping[str, str], **values: Any) -> _S:
    for field in msgspec.structs.fields(kind):
        name = PREFIX + field.name.upper()
        if name not in environment or field.name in values:
            continue
        text = environment[name].strip()
        value = text.replace(",", " ").split() if get_origin(field.type) is tuple else text
        try:
            values[field.name] = msgspec.convert(value, field.type, strict=False)
        except msgspec.ValidationError as error:
            raise SettingsError(f"{name} cannot be {text!r}: {error}") from None
    return kind(**values)
