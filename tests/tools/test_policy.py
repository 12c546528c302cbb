import codecs

import pytest

from paysupport.bank.policies import passages
from paysupport.settings import SettingsError
from paysupport.tools.policy import policy_index

POLICY = """# Safe deposit boxes

## Renting a **box**
<!-- keywords: vault, locker -->

A box is ready in 2–4 working days. See [our branches](https://bank.example/branches).

- Bring *photo* ID.
"""


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("how long do refunds take?", "How long a refund takes"),
        ("I bought shoes and want my money back", "Getting a refund for a purchase"),
        ("how long will the hotel hold last", "Holds by hotels, car rentals and gas stations"),
        ("how fast is a wire from overseas", "How long an international transfer takes"),
        ("can I undo a transfer", "Canceling a transfer"),
        ("does it cost anything to use my card abroad", "Foreign transaction fees"),
        ("what's the charge for withdrawing cash", "ATM fees"),
        ("how is your exchange rate decided", "How the exchange rate is set"),
        ("is there a deadline for disputes", "The deadline to dispute a payment"),
        ("my card was stolen", "If your card is lost or stolen"),
        ("what are your mortgage rates", None),
        ("interest rate on savings", None),
        ("what time is it", None),
        ("???", None),
    ],
)
def test_everyday_questions_find_their_passage_or_none(question, heading):
    assert next((passage.heading for passage in policy_index("").search(question)), None) == heading


def test_a_window_is_counted_in_business_days_past_holidays(run):
    result = run("search_policy", query="how long does a refund take", since="february 10")
    assert "means Feb 18, 2025 to Feb 25, 2025, which has passed" in result["summary"]  # Feb 17 is a holiday
    assert "Source: Refunds (fictional sample), How long a refund takes" in result["summary"]


def test_no_match_offers_a_person(run):
    summary = run("search_policy", query="do you sell pet insurance")["summary"]
    assert summary.startswith("I don't know")
    assert "a person" in summary


def test_an_operators_folder_replaces_the_samples(run, empty_bank, tmp_path):
    (tmp_path / "boxes.md").write_bytes(codecs.BOM_UTF8 + POLICY.replace("\n", "\r\n").encode())
    empty_bank.configure(policy_folder=str(tmp_path))
    assert run("search_policy", query="can I get a locker?")["passages"] == [
        {
            "title": "Safe deposit boxes",
            "heading": "Renting a box",
            "text": "A box is ready in 2–4 working days. See our branches (https://bank.example/branches).\n"
            "Bring photo ID.",
            "windows": [{"min_business_days": 2, "max_business_days": 4}],
        }
    ]
    assert run("search_policy", query="how long do refunds take")["passages"] == []


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u3000", "\u200b "])
def test_any_space_that_an_editor_types_is_a_space(space):
    assert list(passages(POLICY.replace(" ", space), "")) == list(passages(POLICY, ""))


def test_a_folder_that_cannot_be_read_names_the_cause(tmp_path):
    with pytest.raises(SettingsError, match=r"no \.md file"):
        policy_index(str(tmp_path))
    (tmp_path / "boxes.md").write_text(POLICY, encoding="utf-16")
    with pytest.raises(SettingsError, match=r"boxes\.md is not saved as UTF-8"):
        policy_index(str(tmp_path))
