import re

import pytest

from paysupport.bank.periods import PeriodWords
from paysupport.chat.catalogue import load_catalogue
from paysupport.settings import SettingsError
from paysupport.wording.catalogue import using
from paysupport.wording.refusals import RefusalWords
from tests.wording.po_files import po, save

BALANCE = {"balance.available": "Voilà: {amount} to spend in {account} ({when})."}
FAILURE = "Désolé, that “failed”. Call {phone}."
FILE = f"""\
# Approved by compliance
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

msgctxt "refusal.failure"
msgid "Sorry, something went wrong."
msgstr "{FAILURE}"
"""


def load(folder, content):
    return load_catalogue(str(save(folder, content)))


def test_an_override_changes_the_answer_and_the_version_in_the_audit(bank, mike, tmp_path):
    standard = mike.use("get_balance")
    bank.configure(wording_folder=str(save(tmp_path / "wording", po(BALANCE))))
    ours = mike.use("get_balance")
    bank.configure(wording_folder="")
    again = mike.use("get_balance")

    assert ours["answer"].startswith("Voilà: $4,823.50 to spend in your Everyday Checking")
    assert ours["blocks"][0]["text"].startswith("Voilà")
    assert "Voilà" not in standard["answer"] + again["answer"]
    [before], [during], [after] = (
        {record.wording_version for record in bank.records(reply["conversation_id"])}
        for reply in (standard, ours, again)
    )
    assert before == after != during


def test_an_override_reaches_refusals_and_the_parts_of_other_messages(bank, mike, tmp_path):
    overrides = {"refusal.blank_message": "Say something.", "spelling.date": "{day} {month} {year}"}
    bank.configure(wording_folder=str(save(tmp_path / "wording", po(overrides))))
    assert mike.send(" ").json()["detail"] == "Say something."
    assert re.search(r" on \d+ [A-Z][a-z]{2} \d{4}", mike.use("get_balance")["answer"])


def test_an_overrides_plural_follows_the_count(bank, mike, tmp_path):
    overrides = {"period.days": ("over {count} single day", "over {count} whole days")}
    bank.configure(wording_folder=str(save(tmp_path / "wording", po(overrides))))
    assert "over 7 whole days" in mike.use("list_transactions", {"period": "last_7_days"})["answer"]
    with using(bank.services.catalogue):
        said = [PeriodWords.days(count=count) for count in (0, 1, 1_000)]
        assert said == ["over 0 whole days", "over 1 single day", "over 1,000 whole days"]
        assert [PeriodWords.weeks(count=1), PeriodWords.weeks(count=2)] == [
            form.format(count=2) for form in PeriodWords.weeks.forms
        ]


def test_a_value_is_never_read_as_a_template(tmp_path):
    with using(load(tmp_path, po({"refusal.or_call": "{phone}: {problem} 100%s"}))):
        assert (
            RefusalWords.or_call(problem=r"{phone} \1", phone="{problem}") == r"{problem}: {phone} \1 100%s"
        )


@pytest.mark.parametrize(
    ("id", "text", "problem"),
    [
        ("refusal.failur", "Call {phone}.", "is not a message. Did you mean refusal.failure?"),
        ("Sorry, something went wrong.", "Call {phone}.", "is not a message. Give as its msgctxt an id"),
        ("refusal.failure", "Sorry.", "leaves out {phone}."),
        ("refusal.failure", "Call {phone} or {email}.", "has no value {email}. Its values: {phone}."),
        ("refusal.blank_message", "Call {phone}.", "has no value {phone}. Its values: none."),
        ("refusal.failure", "Call {phone} {phone.__class__}.", "has a brace"),
        ("refusal.failure", "Call {Phone}.", "has a brace"),
        ("refusal.failure", "Call {{phone}}.", "has a brace"),
        ("refusal.failure", "Call {phone.", "has a brace"),
        ("refusal.blank_message", " \n", "is blank."),
        ("refusal.failure", "Call\r{phone}.", "holds a control or invisible character, U+000D."),
        ("refusal.failure", "Call \u202e{phone}.", "holds a control or invisible character, U+202E."),
        ("refusal.failure", "{phone}" + "!" * 2_000, "is longer than 2,000 characters."),
        ("refusal.failure", ("Call {phone}.", "Call {phone}."), "needs one msgstr."),
        ("period.days", "over {count} days", "needs msgstr[0] and msgstr[1]."),
        ("period.days", ("a day", "{count} days", "{count} days"), "needs msgstr[0] and msgstr[1]."),
        ("period.days", ("", "over {count} days"), "msgstr[0] is blank."),
        ("period.days", ("over a day", "over some days"), "msgstr[1] leaves out {count}."),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_override_is_refused_by_name(tmp_path, id, text, problem):
    with pytest.raises(SettingsError, match=re.escape(f"wording_folder: in en.po, {id!r} {problem}")):
        load(tmp_path, po(BALANCE | {id: text}))


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (FILE + po({"refusal.failure": "Call {phone}."}), "'refusal.failure' is given twice."),
        (FILE.replace("msgctxt", "#, fuzzy\nmsgctxt"), "'refusal.failure' is marked fuzzy."),
        (FILE.replace('{phone}."', "{phone}."), "line 7 of en.po is not valid"),
        (FILE.replace(f'"{FAILURE}"', FAILURE), "line 7 of en.po is not valid"),
        (FILE.replace(f'"{FAILURE}"', f"“{FAILURE}”"), "line 7 of en.po is not valid"),
        (FILE.replace("“failed”", '"failed"'), "line 7 of en.po is not valid"),
        (FILE.replace("é", r"\u00e9"), "line 7 of en.po is not valid"),
        (FILE.replace('msgid "Sorry, something went wrong."\n', ""), "(line 6)"),
        ("refusal.failure = Call {phone}.", "line 1 of en.po is not valid"),
        ("", "en.po holds no message."),
        (FILE.encode("cp1252"), "en.po is not saved as UTF-8."),
        (FILE.encode("utf-16"), "en.po is not saved as UTF-8."),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_a_bad_file_is_refused_by_cause(tmp_path, content, problem):
    with pytest.raises(SettingsError, match=f"^wording_folder: .*{re.escape(problem)}"):
        load(tmp_path, content)


@pytest.mark.parametrize("names", [[], ["en.po.txt"], ["en_GB.po"], ["en.po", "fr.po"]])
def test_a_file_that_would_not_be_read_is_not_passed_over(tmp_path, names):
    for name in names:
        save(tmp_path, FILE, name)
    with pytest.raises(SettingsError, match=r"must hold en\.po or es\.po, and no other"):
        load_catalogue(str(tmp_path))


@pytest.mark.parametrize("name", ["en.po", "missing"])
def test_only_a_folder_will_do(tmp_path, name):
    with pytest.raises(SettingsError, match=f"{name} is not a folder"):
        load_catalogue(str(save(tmp_path, FILE) / name))


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(FILE.encode("utf-8-sig"), id="byte order mark"),
        pytest.param(FILE.replace("\n", "\r\n").encode("utf-8-sig"), id="Notepad"),
        pytest.param(FILE.replace("\n", "\r"), id="carriage returns"),
        pytest.param(FILE.rstrip(), id="no last line break"),
        pytest.param(FILE.replace("\n", " \t\n  "), id="stray spaces"),
        pytest.param(FILE.replace("\n\n", "\n"), id="no blank lines"),
        pytest.param(FILE.partition("\n\n")[2].encode("utf-8-sig"), id="no header"),
        pytest.param(
            FILE.replace("UTF-8", "CHARSET").replace('msgid ""', '#, fuzzy\nmsgid ""'), id="template"
        ),
        pytest.param(FILE.replace('msgstr "Désolé, ', 'msgstr ""\n"Désolé, "\n"'), id="wrapped"),
        pytest.param(FILE + "\n# The end\n", id="last comment"),
        pytest.param(FILE + '\n#~ msgctxt "gone.away"\n#~ msgid "Old"\n#~ msgstr "Older"\n', id="obsolete"),
        pytest.param(FILE + po({"gone.away": "", "period.days": ("", "")}), id="empty entries"),
        pytest.param(f'msgid "refusal.failure"\nmsgstr "{FAILURE}"', id="the id as msgid"),
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, content):
    for beside_it in ("._en.po", "en.mo"):  # from macOS and from Poedit
        save(tmp_path / "saved", b"\x00\xff", beside_it)
    catalogue = load(tmp_path / "saved", content)
    assert catalogue.template(RefusalWords.failure) == FAILURE
    assert catalogue.version == load(tmp_path / "plain", FILE).version


def test_quotes_line_breaks_and_fixed_spaces_are_kept(tmp_path):
    text = 'It "failed" \\ stopped.\nCall\N{NO-BREAK SPACE}{phone}.'
    assert load(tmp_path, po({"refusal.failure": text})).template(RefusalWords.failure) == text


def test_the_version_changes_with_any_word_and_with_nothing_else(tmp_path):
    one, many = PeriodWords.days.forms
    standard, restated, singular, plural = (
        load(tmp_path, content).version
        for content in (
            po({"period.days": ("", "")}),
            po({"period.days": (one, many)}),
            po({"period.days": (f"{one}!", many)}),
            po({"period.days": (one, f"{many}!")}),
        )
    )
    assert standard == restated == load_catalogue("").version
    assert len({standard, singular, plural}) == 3
