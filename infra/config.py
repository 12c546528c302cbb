"""The operator's settings, read from CDK context. A bad one is refused by name, before anything is built."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from infra.bundle import DEMO_POLICIES, ROOT
from infra.regions import can_call, default_model
from paysupport.actions import action_kinds
from paysupport.actions.orders import OrderTerms
from paysupport.bank.course import TransferKind
from paysupport.bank.staff import ROLES, Role
from paysupport.chat.catalogue import load_catalogue
from paysupport.settings import (
    DEMO_PHONE,
    FUNCTION_TIMEOUT_SECONDS,
    PREFIX,
    Count,
    Limits,
    Settings,
    SettingsError,
    Text,
    read_fields,
)
from paysupport.store.tables import TABLES
from paysupport.tools.policy import policy_documents, policy_index
from paysupport.wording.catalogue import LANGUAGE, Catalogue, using

STAGES = ("dev", "prod")
_SEVEN_YEARS = 2_557
_VARIABLE_BYTES = 2_750  # Lambda allows 4,096, and the stack adds the names of its own resources
_CLIENT_ID_BYTES = 27
_COLD_START_SECONDS = 1
_RESULT_CHARS = 200_000  # half of an item's 400 KB: the rest is for wide characters and the reply


class Options(Struct, frozen=True, kw_only=True):
    """What only the stack needs to know. Every other key is one of the functions' `Settings`."""

    stage: Literal["dev", "prod"] = "dev"
    policy_folder: str = ""  # these two are bundled, so the functions are not told of them
    wording_folder: str = ""
    alarm_email: str = ""
    case_bus_arn: str = ""
    user_pool_id: str = ""
    page_urls: tuple[str, ...] = ()
    feed_sender_arns: tuple[str, ...] = ()
    feed_concurrency: Annotated[int, Meta(ge=2, le=1_000)] = 5
    reviewer_arns: tuple[str, ...] = ()
    archive_days: Annotated[int, Meta(ge=0, le=36_500)] | None = None
    archive_mode: Literal["governance", "compliance"] = "governance"
    log_days: Literal[7, 14, 30, 60, 90, 180, 365, 400, 731, 1096, 1827, 2557, 3653] = 400
    requests_per_second: Count = 100
    requests_per_ip: Annotated[int, Meta(ge=10, le=2_000_000_000)] = 2_000  # in five minutes
    gateway_log_role: bool = True
    core_api_arn: str = ""
    core_secret_key_arn: str = ""
    core_subnet_ids: tuple[str, ...] = ()
    core_security_group_ids: tuple[str, ...] = ()
    desk_urls: tuple[str, ...] = ()
    staff_machines: tuple[str, ...] = ()  # each is name:role
    staff_oidc_issuer: str = ""
    staff_oidc_client_id: str = ""
    staff_oidc_secret: str = ""
    staff_oidc_scopes: tuple[str, ...] = ()
    staff_saml_metadata: str = ""  # a URL or a file
    staff_name_claim: Text = "name"
    staff_groups_claim: Text = "groups"
    staff_agent_group: str = ""
    staff_analyst_group: str = ""
    staff_supervisor_group: str = ""


_SET_BY_THE_STACK = {
    *("limits", "issuer", "archive_bucket", "event_bus"),
    *("staff_issuer", "staff_client_ids", "staff_login_url"),
    *(f"{table.name}_table" for table in TABLES),
}
KEYS = {
    *Options.__struct_fields__,
    *Settings.__struct_fields__,
    *Limits.__struct_fields__,
} - _SET_BY_THE_STACK
_EXECUTOR_ONLY = {f"{PREFIX}CORE_{name}" for name in ("URL", "AUTH", "SECRET")}

_MODEL = (
    r"[a-z0-9-]+\.[a-z0-9.:-]+|arn:aws:bedrock:[a-z0-9-]+:\d{12}:(application-)?inference-profile/[\w.:-]+",
    "a Bedrock model id, or an inference profile's id or ARN",
)
_ROLE = (r"arn:aws:iam::\d{12}:role/[\w+=,.@/-]+", "an IAM role's ARN")
_SECRET = (
    r"arn:aws:secretsmanager:[a-z0-9-]+:\d{12}:secret:[\w/+=.@-]+-[A-Za-z0-9]{6}",
    "a secret's whole ARN, which ends in a hyphen and six characters",
)
# These end up in IAM policies, headers, URLs and templates, where a wildcard or a slip would go unnoticed.
_SHAPES = {
    "bank_phone": (r"\+?([ ().-]{0,3}[0-9]){3,15}", "a number to dial, like +44 20 7946 0000"),
    "model": _MODEL,
    "judge_model": _MODEL,
    "guardrail_id": (r"[a-z0-9]+", "a guardrail's id"),
    "guardrail_version": (r"DRAFT|[1-9]\d*", "DRAFT or a number"),
    "allowed_origins": (
        r"https://[a-z0-9.-]+(:\d+)?|http://(localhost|127\.0\.0\.1)(:\d+)?",
        "an origin like https://bank.example, with no path",
    ),
    "page_urls": (
        r"https://[a-z0-9.-]+(:\d+)?/([\w.~-]+/)*",
        "a URL like https://help.bank.example/, ending in a slash",
    ),
    "alarm_email": (r"[^@\s,]+@[^@\s,]+\.[^@\s,]+", "one email address"),
    "case_bus_arn": (r"arn:aws:events:[a-z0-9-]+:\d{12}:event-bus/[\w./-]+", "an EventBridge bus's ARN"),
    "user_pool_id": (r"[a-z]{2}-[a-z]+-\d_[A-Za-z0-9]+", "an id like us-east-1_AbCd12345"),
    "client_ids": (r"[\w+]+", "an app client's id"),
    "login_url": (r"https://[a-z0-9.-]+", "a URL like https://login.bank.example, with no path"),
    "oidc_issuer": (r"https://.+", "an https URL"),
    "feed_sender_arns": _ROLE,
    "reviewer_arns": _ROLE,
    "core_url": (
        r"(https://[a-z0-9.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?(/[\w.~-]+)*/?",
        "a URL like https://core.bank.example/v1, with no password or query",
    ),
    "core_secret": _SECRET,
    "core_secret_key_arn": (
        r"arn:aws:kms:[a-z0-9-]+:\d{12}:key/[\w-]+",
        "a KMS key's ARN (an alias will not do)",
    ),
    "core_api_arn": (
        r"arn:aws:execute-api:[a-z0-9-]+:\d{12}:[a-z0-9]+/([\w-]+|\$default)(/[\w.~-]+)*",
        "an ARN like arn:aws:execute-api:REGION:ACCOUNT:API/STAGE, with any base path and no wildcard",
    ),
    "core_subnet_ids": (r"subnet-([0-9a-f]{8}|[0-9a-f]{17})", "a subnet's id"),
    "core_security_group_ids": (r"sg-([0-9a-f]{8}|[0-9a-f]{17})", "a security group's id"),
    "desk_urls": (
        r"https://[a-z0-9.-]+(:\d+)?/([\w.~-]+/)*desk/",
        "a URL like https://help.bank.example/desk/, ending in /desk/",
    ),
    "staff_machines": (
        rf"[a-z][a-z0-9-]{{0,39}}:({'|'.join(ROLES)})",
        "a name in lower case and a role, like contact-centre:agent",
    ),
    "staff_oidc_issuer": (
        r"https://[a-z0-9.-]+(/[\w.~-]+)*",
        "a URL like https://login.bank.example/staff, with no port or final slash",
    ),
    "staff_oidc_secret": _SECRET,
}


@dataclass(frozen=True)
class Config:
    region: str
    options: Options
    settings: Settings
    variables: dict[str, str]  # the `PAYSUPPORT_*` variables that every function gets
    core_variables: dict[str, str]  # the rest of `settings`: where the core is, for the executor alone

    @property
    def is_prod(self) -> bool:
        return self.options.stage == "prod"

    @property
    def policies(self) -> Path:
        folder = self.options.policy_folder
        return ROOT / Path(folder).expanduser() if folder else DEMO_POLICIES

    @property
    def wording(self) -> Path | None:
        folder = self.options.wording_folder
        return ROOT / Path(folder).expanduser() if folder else None

    @property
    def machines(self) -> dict[str, Role]:
        """The role of each machine client, by its name."""
        return msgspec.convert(dict(m.split(":") for m in self.options.staff_machines), dict[str, Role])

    @property
    def staff_groups(self) -> dict[Role, str]:
        """The group in the bank's own sign-in that has each role."""
        return {role: group for role in ROLES if (group := getattr(self.options, f"staff_{role}_group"))}

    @property
    def saml_file(self) -> Path | None:
        source = self.options.staff_saml_metadata
        return ROOT / Path(source).expanduser() if source and not source.startswith("https://") else None

    @cached_property
    def catalogues(self) -> dict[str, Catalogue]:
        folder = str(self.wording or "")
        return {language: load_catalogue(folder, language) for language in self.settings.languages}

    @property
    def catalogue(self) -> Catalogue:
        """That of the default language."""
        return self.catalogues[self.settings.languages[0]]

    @property
    def has_idle_judge(self) -> bool:
        """It asks for a judge, and has not been told that only prose is judged."""
        keys = {name.removeprefix(PREFIX).lower() for name in self.variables}
        return (
            "answers" not in keys and bool(keys & {"judge", "judge_model"}) and self.settings.judge != "off"
        )

    @property
    def archive_days(self) -> int:
        """None in dev by default, since a locked object would stop `cdk destroy`."""
        days = self.options.archive_days
        return days if days is not None else _SEVEN_YEARS if self.is_prod else 0

    @property
    def gaps(self) -> list[str]:
        """What keeps a prod stack from being fit for customers."""
        demo_phone = re.sub(r"\D", "", self.settings.bank_phone).endswith(re.sub(r"\D", "", DEMO_PHONE)[1:])
        found = {
            "policy_folder: customers would be quoted the demo bank's policies.": (
                any(
                    _texts(self.policies, language) == _texts(DEMO_POLICIES, language)
                    for language in self.settings.languages
                )
            ),
            "bank_phone: customers would be given the demo bank's number.": demo_phone,
            "case_bus_arn: disputes and handoffs would be sent nowhere.": not self.options.case_bus_arn,
            "guardrail_version: any edit to the draft would reach customers at once.": (
                bool(self.settings.guardrail_id) and self.settings.guardrail_version == "DRAFT"
            ),
            "allowed_origins: a page served without TLS could call the API.": any(
                origin.startswith("http:") for origin in self.settings.allowed_origins
            ),
        }
        return [gap for gap, is_open in found.items() if is_open and self.is_prod]


def read_config(context: Mapping[str, Any], region: str) -> Config:
    given = _given(context)
    if "model" not in given:
        given["model"] = default_model(region)
    variables = {PREFIX + key.upper(): _as_text(key, value) for key, value in given.items()}
    try:
        options = read_fields(Options, variables)
        for key in set(Options.__struct_fields__) - {"stage"}:
            variables.pop(PREFIX + key.upper(), None)
        settings = Settings.from_environment(variables)
    except SettingsError as error:
        raise SettingsError(re.sub(rf"^{PREFIX}(\w+)", lambda name: name[1].lower(), str(error))) from None
    core_variables = {name: variables.pop(name) for name in sorted(_EXECUTOR_ONLY & variables.keys())}
    config = Config(region, options, settings, variables, core_variables)
    _check_shapes(config)
    _check_regions(config)
    _check_together(config)
    _check_actions(settings)
    _check_core(config)
    _check_staff(config, [key for key, value in given.items() if key.startswith("staff_") and value])
    # Each refuses a folder that the function could not read.
    for catalogue in config.catalogues.values():
        with using(catalogue):
            policy_index(str(config.policies))
    return config


def _texts(policies: Path, language: str) -> list[bytes]:
    """What a customer who writes in that language can be quoted."""
    files = policy_documents(policies, language) or policy_documents(policies, LANGUAGE)
    return [file.read_bytes() for file in files]


def _given(context: Mapping[str, Any]) -> dict[str, Any]:
    """The stage's block, under any top-level key, which is how `-c key=value` arrives."""
    stage = context.get("stage", "dev")
    if stage not in STAGES:
        raise SettingsError(f"stage must be dev or prod, not {stage!r}")
    if not isinstance(block := context.get(stage, {}), Mapping):
        raise SettingsError(f"{stage} must be an object that holds that stage's settings")
    # CDK's own keys all have a colon or a hyphen.
    ours = {k: v for k, v in context.items() if k.isidentifier() or k.replace("-", "_") in KEYS}
    given = {**block, **{key: value for key, value in ours.items() if key not in STAGES}, "stage": stage}
    for key in sorted(given.keys() - KEYS):
        hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(key, KEYS, n=1))
        raise SettingsError(f"{key} is not a setting.{hint} docs/settings.md lists them.")
    return given


def _as_text(key: str, value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ",".join(value)
    if not isinstance(value, str | int | float):
        raise SettingsError(f"{key} must be text, a number or a list of text, not {value!r}")
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _judge_model(settings: Settings) -> str:
    """Empty unless the function calls it."""
    return settings.judge_model if settings.is_judged else ""


def _check_shapes(config: Config) -> None:
    values = msgspec.structs.asdict(config.settings) | msgspec.structs.asdict(config.options)
    values["judge_model"] = _judge_model(config.settings)
    for key, (pattern, expected) in _SHAPES.items():
        for value in values[key] if isinstance(values[key], tuple) else [values[key]]:
            if value and not re.fullmatch(pattern, value):
                shown = "that" if key.endswith("_secret") else repr(value)  # it may be the secret itself
                raise SettingsError(f"{key}: {shown} is not {expected}")


def _check_regions(config: Config) -> None:
    options, settings, region = config.options, config.settings, config.region
    if options.user_pool_id and not options.user_pool_id.startswith(f"{region}_"):
        raise SettingsError(f"user_pool_id must be a pool in the stack's Region, {region}")
    if options.case_bus_arn and not options.case_bus_arn.startswith(f"arn:aws:events:{region}:"):
        raise SettingsError(f"case_bus_arn must be a bus in the stack's Region, {region}")
    for key, arn in (
        ("core_secret", settings.core_secret),
        ("core_secret_key_arn", options.core_secret_key_arn),
        ("core_api_arn", options.core_api_arn),
        ("staff_oidc_secret", options.staff_oidc_secret),
    ):
        if arn and arn.split(":")[3] != region:
            raise SettingsError(f"{key} must be in the stack's Region, {region}")
    for key, model in (("model", settings.model), ("judge_model", _judge_model(settings))):
        if not can_call(model, region):
            raise SettingsError(f"{key}: {model!r} cannot be called from the stack's Region, {region}")


def _check_together(config: Config) -> None:
    options, settings = config.options, config.settings
    longest_deadline = FUNCTION_TIMEOUT_SECONDS - _COLD_START_SECONDS
    if settings.limits.deadline_seconds > longest_deadline:
        raise SettingsError(
            f"deadline_seconds can be at most {longest_deadline}: "
            f"the function is stopped after {FUNCTION_TIMEOUT_SECONDS}"
        )
    if settings.limits.results_per_turn * settings.limits.result_chars > _RESULT_CHARS:
        raise SettingsError(
            f"results_per_turn times result_chars can be at most {_RESULT_CHARS:,}: "
            "a turn is stored in one DynamoDB item"
        )
    if f"{PREFIX}GUARDRAIL_VERSION" in config.variables and not settings.guardrail_id:
        raise SettingsError("guardrail_version needs guardrail_id")
    for key, value in (
        ("user_pool_id", options.user_pool_id),
        ("client_ids", settings.client_ids),
        ("login_url", settings.login_url),
        ("page_urls", options.page_urls),
    ):
        if value and settings.oidc_issuer:
            raise SettingsError(f"{key} is for Cognito, so it is not used with oidc_issuer")
    if options.user_pool_id and options.page_urls:
        raise SettingsError("page_urls is for the stack's own pool. List them in the bank's app client")
    if options.user_pool_id and not settings.client_ids:
        raise SettingsError("client_ids must name the app clients of user_pool_id that may call the API")
    if not options.user_pool_id and (settings.client_ids or settings.login_url):
        raise SettingsError("client_ids and login_url describe an existing pool, so they need user_pool_id")
    if not config.archive_days and (config.is_prod or options.archive_mode == "compliance"):
        raise SettingsError("archive_days must be at least 1 in prod, and in compliance mode")
    variables = config.variables | config.core_variables
    room = _VARIABLE_BYTES - _CLIENT_ID_BYTES * len(options.staff_machines)
    if sum(len(f"{name}{value}".encode()) for name, value in variables.items()) > room:
        longest = max(variables, key=lambda name: len(variables[name]))
        raise SettingsError(
            f"{longest.removeprefix(PREFIX).lower()} is too long: "
            f"the functions' settings must fit in {room:,} bytes"
        )


def _check_actions(settings: Settings) -> None:
    known = [kind for kind, terms in action_kinds().items() if issubclass(terms, OrderTerms)]
    known += get_args(TransferKind)
    for kind in settings.core_actions:
        if kind not in known:
            raise SettingsError(f"core_actions: {kind!r} is not one of {', '.join(sorted(known))}")
    if settings.fee_refunds_per_year:
        for key in ("fee_refund_kinds", "fee_refund_largest"):
            if not getattr(settings, key):
                raise SettingsError(f"{key} is needed unless fee_refunds_per_year is 0")


def _check_core(config: Config) -> None:
    options, settings = config.options, config.settings
    values = msgspec.structs.asdict(settings) | msgspec.structs.asdict(options)
    given = [key for key, value in values.items() if key.startswith("core_") and key != "core_auth" and value]
    if not settings.core_url:
        if given:
            raise SettingsError(f"{given[0]} needs core_url")
        return
    if config.is_prod and not settings.core_url.startswith("https:"):
        raise SettingsError("core_url must be https in prod")
    needed, unused = (
        ("core_api_arn", ("core_secret", "core_secret_key_arn"))
        if settings.core_auth == "iam"
        else ("core_secret", ("core_api_arn",))
    )
    for key in unused:
        if key in given:
            raise SettingsError(f"{key} is not used when core_auth is {settings.core_auth}")
    if needed not in given:
        raise SettingsError(f"{needed} is needed when core_auth is {settings.core_auth}")
    if bool(options.core_subnet_ids) != bool(options.core_security_group_ids):
        raise SettingsError("core_subnet_ids and core_security_group_ids need each other")
    for key, most in (("core_subnet_ids", 16), ("core_security_group_ids", 5)):
        if len(values[key]) > most:
            raise SettingsError(f"{key}: Lambda takes at most {most}")
    if options.core_api_arn:
        _check_same_api(settings.core_url, options.core_api_arn)


def _check_staff(config: Config, given: list[str]) -> None:
    options = config.options
    if len(config.machines) < len(options.staff_machines):
        raise SettingsError("staff_machines names a client twice")
    of_a_provider = [key for key in given if key != "staff_machines"]
    if of_oidc := [key for key in given if key.startswith("staff_oidc_")]:
        if options.staff_saml_metadata:
            raise SettingsError(f"{of_oidc[0]} is not used with staff_saml_metadata")
        for key in ("staff_oidc_issuer", "staff_oidc_client_id", "staff_oidc_secret"):
            if not getattr(options, key):
                raise SettingsError(f"{key} is needed with {of_oidc[0]}")
    elif of_a_provider and not options.staff_saml_metadata:
        raise SettingsError(f"{of_a_provider[0]} needs staff_oidc_issuer or staff_saml_metadata")
    if config.saml_file and not config.saml_file.is_file():
        raise SettingsError(
            f"staff_saml_metadata: {options.staff_saml_metadata!r} is neither an https URL nor a file"
        )
    if of_a_provider and not config.staff_groups:
        raise SettingsError("staff_agent_group or another role's group is needed, or nobody has a role")


def _check_same_api(url: str, arn: str) -> None:
    """A custom domain hides which API it maps to, but API Gateway's own address does not."""
    own = re.fullmatch(r"https://([a-z0-9]+)[\w-]*\.execute-api\.([\w-]+)\.amazonaws\.com(.*?)/?", url)
    _, _, _, region, _, resource = arn.split(":")
    if own and (own[2], own[1] + own[3]) != (region, resource.replace("/$default", "")):
        raise SettingsError(f"core_api_arn must name the API, Region, stage and base path of core_url, {url}")
