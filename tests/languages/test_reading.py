"""Telling a message's language, and putting it into the English that code reads."""

from datetime import date

import pytest

from paysupport.bank.periods import parse_period
from paysupport.chat import customer_words
from paysupport.languages import in_english, language_of, translated
from paysupport.languages.phrases import read_phrases


@pytest.mark.parametrize(
    ("message", "language"),
    [
        ("¿cuánto gasté el mes pasado en Netflix?", "es"),
        ("CUAL ES MI SALDO", "es"),
        ("Pagué Netflix?", "es"),
        ("cual es mi checking balance", "es"),
        ("saldo", "es"),
        ("how much at taco del mar", "en"),
        ("Did I pay Mercado Pago Por Favor?", "en"),
        ("how much at 寿司太郎", "en"),
        ("Taco Del Mar", None),
        ("el pollo loco 12.50", None),
        ("Netflix 17.99", None),
        ("ok", None),
        ("no", None),
        ("merci", None),
        ("", None),
        ("Quel est mon solde ?", "fr"),
        ("Qual é o meu saldo?", "pt"),
        ("Wie hoch ist mein Kontostand?", "de"),
        ("quanto ho speso il mese scorso", "it"),
        ("我的余额是多少", "zh"),
        ("残高を教えてください", "ja"),
        ("какой у меня баланс", "ru"),
    ],
)
def test_a_language_is_named_only_when_the_words_tell(message, language):
    assert language_of(message) == language


@pytest.mark.parametrize(
    ("spanish", "english"),
    [
        ("¿cuánto gasté el mes pasado en Netflix?", "how much did i spend last month at Netflix?"),
        ("cuanto gaste en El Pollo Loco en Noviembre", "how much did i spend at El Pollo Loco in november"),
        ("cuanto gaste en taco del mar", "how much did i spend at taco del mar"),
        ("mis 3 ultimos pagos", "my last 3 payments"),
        ("muéstrame mis pagos rechazados", "show me my declined payments"),
        ("cargos de mas de dos mil treinta y cinco dolares", "charges over 2035 dollars"),
        ("entre veinte y cincuenta", "between 20 and 50"),
        ("nesesito mi trasferencia TXN-1234 de $1,250.00", "i need my transfer TXN-1234 of $1,250.00"),
        ("¿ya se cobró el cheque 1041?", "did check 1041 clear?"),
        ("¿me alcanza para la renta el 1?", "will i have enough for rent on the 1st?"),
        ("muestra el resto", "show the rest"),
        ("¿?", "?"),
    ],
)
def test_spanish_is_glossed_and_names_and_figures_stay(spanish, english):
    assert in_english(spanish, "es") == english


@pytest.mark.parametrize("message", ["I paid my son once, no?", "Quel est mon solde ?"])
def test_another_language_is_never_altered(message):
    assert in_english(message, "es") == in_english(message, "en") == message


@pytest.mark.parametrize(
    ("spanish", "english"),
    [
        ("el mes pasado", "last_month"),
        ("los últimos tres meses", "last_3_months"),
        ("el viernes pasado", "last friday"),
        ("del 1 al 14 de noviembre", "2026-11-01..2026-11-14"),
        ("del 3 de octubre al 5 de noviembre", "2026-10-03..2026-11-05"),
        ("el primero de marzo de 2025", "2025-03-01"),
        ("desde el 20 de noviembre", "2026-11-20..today"),
        ("en lo que va del año", "this_year"),
    ],
)
def test_a_period_means_the_same_days(spanish, english):
    today = date(2026, 12, 15)
    glossed, meant = parse_period(in_english(spanish, "es"), today), parse_period(english, today)
    assert (glossed.start, glossed.end) == (meant.start, meant.end)


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("me robaron la targeta!!", "lost_card"),
        ("se me perdió la cartera", "lost_card"),
        ("creo que me estafaron", "scam"),
        ("alguien está usando mi tarjeta", "fraud"),
        ("mandé dinero a la persona equivocada", "misdirected_transfer"),
        ("bloqueen mi tarjeta de débito", "freeze"),
        ("pásame con un asesor", "other"),
        ("cuánto gasté con mi tarjeta", None),
    ],
)
def test_an_emergency_is_noticed(message, reason):
    assert customer_words.handoff_reason(in_english(message, "es")) == reason


@pytest.mark.parametrize(
    ("message", "yes", "no"),
    [
        ("Sí, por favor", True, False),
        ("si dale", True, False),
        ("mejor no, gracias", False, True),
        ("cancélalo", False, True),
        ("si pago hoy", False, False),
    ],
)
def test_yes_and_no(message, yes, no):
    english = in_english(message, "es")
    assert (customer_words.is_yes(english), customer_words.is_no(english)) == (yes, no)


@pytest.mark.parametrize("language", translated())
def test_each_phrase_is_well_formed_and_has_one_meaning(language):
    meanings = {}
    for phrase, english in read_phrases(language):
        assert phrase and not set("".join(phrase)) & set("()[]|"), english
        assert meanings.setdefault(phrase, english) == english, phrase
