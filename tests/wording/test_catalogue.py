"""A message joins the catalogue on import, so these tests start a Python that has imported nothing."""

import json
import os
import re
import subprocess
import sys

import pytest

from paysupport.chat.catalogue import load_catalogue
from paysupport.wording.catalogue import all_messages
from tests.wording.po_files import po, save

SURVEY = """
import importlib, json, pkgutil
import paysupport
from paysupport.chat.catalogue import load_catalogue
from paysupport.wording.catalogue import Wording, all_messages

load_catalogue("")
loaded = list(all_messages())
for module in pkgutil.walk_packages(paysupport.__path__, "paysupport."):
    importlib.import_module(module.name)

def topics(base):
    return [each for topic in base.__subclasses__() for each in (topic, *topics(topic))]

members = [(name, message) for topic in topics(Wording) for name, message in topic.__members__.items()]
print(json.dumps({
    "loaded": loaded,
    "defined": [message.id for name, message in members if name == message.name],
    "aliases": [f"{name} is {message.id}" for name, message in members if name != message.name],
}))
"""
FUNCTION = """
import sys
import paysupport.handlers.api
from paysupport.handlers.wiring import deployed
print(deployed().catalogue.version, "polib" in sys.modules)
"""


def python(*arguments, **variables):
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | variables, text=True)


@pytest.fixture(scope="module")
def survey():
    return json.loads(python("-c", SURVEY))


def test_the_catalogue_holds_every_message_in_the_package_under_an_id_of_its_own(survey):
    assert "balance.available" in survey["loaded"]
    assert survey["loaded"] == sorted(survey["defined"])


def test_no_message_is_an_alias_of_another(survey):
    """Enum makes one member of two that have the same text, and the second could not be overridden."""
    assert survey["aliases"] == []


@pytest.mark.parametrize(("answers", "overrides"), [("facts", False), ("prose", True)])
def test_the_command_and_the_function_agree_on_the_version(tmp_path, answers, overrides):
    folder = save(tmp_path, po({"refusal.failure": "Call {phone}."})) if overrides else ""
    variables = {"PAYSUPPORT_WORDING_FOLDER": str(folder), "PAYSUPPORT_ANSWERS": answers}
    version, has_polib = python(
        "-c", FUNCTION, AWS_LAMBDA_INITIALIZATION_TYPE="on-demand", **variables
    ).split()
    assert python("-m", "paysupport_cli", "wording", "export", **variables).startswith(
        f"Wording version {version}:"
    )
    assert has_polib == str(overrides)  # a cold start pays for it only when there is a file to read


def test_customers_read_us_spelling():
    load_catalogue("")
    british = r"(?:fav|hon|col)our|(?:author|recogn|apolog|categor)is|(?:cancel|travel)l(?:ed|ing)|cheque"
    forms = [form for message in all_messages().values() for form in message.forms]
    assert forms and [form for form in forms if re.search(british, form, re.IGNORECASE)] == []
