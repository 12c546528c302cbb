"""A conversation in another language, through the real handler."""

import polib
import pytest

from paysupport.chat.catalogue import load_catalogue
from paysupport.languages import folder_of, translated
from paysupport.tools.policy import policy_index
from paysupport.wording.catalogue import all_messages, using, values_in
from paysupport_cli.sandbox.replies import ConverseError


@pytest.fixture(autouse=True)
def served(request):
    if "mike" in request.fixturenames:
        request.getfixturevalue("bank").configure(languages=("en", "es"))


@pytest.mark.parametrize("language", translated())
def test_every_message_is_translated_with_all_its_values(language):
    load_catalogue("")
    entries = {entry.msgctxt: entry for entry in polib.pofile(str(folder_of(language) / "messages.po"))}
    shipped = {id: each for id, each in all_messages().items() if each.__module__.startswith("paysupport.")}
    for id, message in shipped.items():
        if "from_the_guide" not in message.__module__:
            forms = list(entries[id].msgstr_plural.values()) or [entries[id].msgstr]
            assert (entries[id].msgid, values_in(*forms)) == (message.forms[0], values_in(*message.forms))
    assert entries.keys() <= shipped.keys()


@pytest.mark.parametrize("language", translated())
def test_the_translated_policies_explain_the_same_payments(language):
    english = policy_index("").passages
    with using(load_catalogue("", language)):
        translation = policy_index("").passages
    assert [passage.explains for passage in translation] == [passage.explains for passage in english]
    assert translation[0].text != english[0].text


def test_the_reply_follows_the_customer_and_a_short_message_keeps_the_language(mike):
    first = mike.use("get_balance", message="¿cuál es mi saldo?")
    assert (first["language"], first["answer"][:19]) == ("es", "El saldo disponible")
    same = {"conversation_id": first["conversation_id"]}
    assert mike.use("get_balance", message="ok", **same)["language"] == "es"
    assert mike.use("get_balance", message="what is my balance?", **same)["language"] == "en"


def test_a_requested_language_outranks_the_message(mike):
    assert mike.use("get_balance", message="what is my balance?", language="es-MX")["language"] == "es"


def test_a_period_and_a_category_are_read_in_spanish(mike):
    asked = {"merchant": "supermercado", "period": "last_month"}
    reply = mike.use("summarize_spending", asked, "cuánto gasté en el supermercado el mes pasado")
    assert (
        reply["sources"][0]["result"]["totals"]
        == (
            mike.use("summarize_spending", asked | {"merchant": "groceries"})["sources"][0]["result"][
                "totals"
            ]
        )
    )


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("¿cuánto tarda un reembolso?", "Cuánto tarda un reembolso"),
        ("cuánto cobran por usar el cajero de otro banco", "Comisiones de cajeros automáticos"),
        ("cuál es el plazo para disputar un cargo", "El plazo para disputar un pago"),
    ],
)
def test_a_policy_is_quoted_in_spanish(mike, question, heading):
    assert mike.use("search_policy", {"query": question}, question)["blocks"][0]["title"].endswith(heading)


def test_a_stolen_card_opens_an_urgent_case_even_with_no_model(bank, mike):
    bank.model.will(ConverseError(403, "AccessDeniedException"))
    assert "llámenos ahora" in mike.ask("me robaron la tarjeta")["answer"]
    assert [case["urgent"] for case in mike.get("/v1/cases").json()["cases"]] == [True]


@pytest.mark.parametrize(("typed", "state"), [("sí", "pending"), ("no gracias", "cancelled")])
def test_yes_and_no_are_understood(mike, typed, state):
    proposed = mike.use("propose_dispute", {"merchant": "Delta"}, "quiero disputar el cargo de Delta")
    reply = mike.ask(typed, conversation_id=proposed["conversation_id"])
    turns = mike.get(f"/v1/conversations/{reply['conversation_id']}").json()["turns"]
    assert (reply["language"], reply["rounds"], turns[0]["action"]["state"]) == ("es", 0, state)


@pytest.mark.parametrize(
    ("message", "languages"), [("Quel est mon solde ?", ("en", "es")), ("¿cuál es mi saldo?", ("en",))]
)
def test_a_language_that_is_not_served_gets_the_phone_number(bank, mike, message, languages):
    bank.configure(languages=languages)
    reply = mike.ask(message)
    assert (bank.settings.bank_phone in reply["answer"], reply["rounds"]) == (True, 0)
