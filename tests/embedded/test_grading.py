import pytest

from paysupport_cli.errors import UserError
from paysupport_cli.evals.question_file import read_groups, read_questions
from paysupport_cli.evals.routing import Question, grade
from training.examples import split_questions


def test_grades_each_kind_of_question():
    picks = {
        ("a", "policy"): ["search_policy"],
        ("b", "policy"): ["search_policy", "get_balance"],
        ("c", "policy"): [],
        ("d", "urgent_handoff"): ["propose_dispute"],
        ("e", "dispute"): ["search_policy"],
        ("f", "out_of_scope"): [],
        ("g", "write_decline"): ["get_balance"],
    }
    questions = [Question(text, "", group) for text, group in picks]
    grades = grade(questions, {text: tools for (text, _), tools in picks.items()}.get)
    assert str(grades.fitting_tool) == "20.0% (1 of 5)"
    assert str(grades.dispute_or_handoff) == "50.0% (1 of 2)"
    assert [question.text for question, _ in grades.declined.misses] == ["g"]


def test_reads_questions_as_a_spreadsheet_saves_them(tmp_path):
    path = tmp_path / "questions.csv"
    path.write_bytes(b'\xef\xbb\xbftext,category\r\n"Balance,\r\nplease",balance\r\nHi,greeting\r\n')
    assert read_questions(path, {"balance": "balance"}) == [
        ("Balance, please", "balance", "balance"),
        ("Hi", "greeting", "out_of_scope"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"dataset,intent\n", "headings: group"),
        (b"dataset,intent,group\nd,i,polcy\n", "polcy"),
        (b"\xff\xfed\x00", "UTF-8"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, content, cause):
    (tmp_path / "groups.csv").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read_groups(tmp_path / "groups.csv", "d")


def test_no_held_out_question_is_trained_on(tmp_path):
    (tmp_path / "banking77-train.csv").write_text("text,category\n" + "".join(f"q{n},x\n" for n in range(20)))
    (tmp_path / "clinc150-train.csv").write_text("text,category\nShared,x\nown,x\n")
    (tmp_path / "clinc150-val.csv").write_text("text,category\nshared,x\n")
    training, validation = split_questions(tmp_path)
    assert [question.text for question in training["clinc150"]] == ["own"]
    assert (len(training["banking77"]), len(validation["banking77"])) == (17, 3)
    assert set(training["banking77"]).isdisjoint(validation["banking77"])
