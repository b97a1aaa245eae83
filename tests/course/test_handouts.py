import html
import re
from fractions import Fraction

import pytest

import pyramid_widget as pw

KINGS = pw.Exercise(
    "kings",
    pw.count(rank="K", in_next=5),
    text="How many <kings>, times 2*3*4?",
    position=4,
    lab="week3",
    require=lambda game: any(card.rank == 13 for card in game.view.unseen),
)
PARTNER = pw.Exercise("partner", pw.next_pairs(), given=pw.next_card(color="red"), position=4)


@pytest.fixture
def printed(tmp_path):
    def write(exercises, students, key="key.html", **options):
        pw.handout(
            exercises, students, tmp_path / "sheets.html", key=key and tmp_path / key, **options
        )
        return [path.read_text(encoding="utf-8") for path in sorted(tmp_path.glob("*.html"))][::-1]

    return write


def test_each_student_has_a_sheet_with_their_position_and_a_part_of_the_key(printed):
    names = ["Ada", "<b>Bo</b>", *(f"Student {number}" for number in range(30))]
    sheets, key = printed([KINGS, PARTNER], names)
    answers = pw.answer_key(names, [KINGS, PARTNER])
    parts = zip(names, sheets.split("<table")[1:], key.split("<section>")[3:], strict=True)
    for name, sheet, part in parts:
        assert html.escape(name) in sheet and html.escape(name) in part
        assert str(KINGS.position(name)) in html.unescape(sheet)
        assert "How many &lt;kings&gt;, times 2*3*4?" in sheet
        assert "What is the probability that the next card has a partner" in sheet
        assert f"kings: <b>{answers.loc[name, 'kings']}</b>" in part and "linearity" in part


def test_the_sheets_are_the_same_whatever_the_answers(printed):
    def sheets(answer):
        exercise = pw.Exercise("q", answer, text="Well?", position=4)
        return printed(exercise, ["Ada", "Grace"], key=None)[0]

    assert sheets(pw.next_rank()) == sheets(Fraction(7, 19)) == sheets(None)


def test_a_labs_questions_can_be_printed_for_a_list_with_logins(printed, tmp_path):
    (tmp_path / "class.csv").write_text("Name,Login\nAda Ng,ang3\n")
    sheets, key = printed(1, tmp_path / "class.csv", by="Login")
    assert "Ada Ng (ang3)" in sheets and len(re.findall("<img", sheets)) == 3
    assert f"1.2: <b>{pw.answer_key('ang3', 1).iloc[0]['1e']}</b>" in key


@pytest.mark.filterwarnings("ignore:exercise late does not suit")
@pytest.mark.parametrize(
    ("exercise", "key", "reason"),
    [
        (KINGS, "SHEETS.html", "another name"),
        (KINGS, "key.pdf", r"call it key\.html"),
        ("5.4", None, "own work"),
        (pw.Exercise("q", 1), None, "give it text="),
        (pw.Exercise("q", text="Well?"), "key.html", "your own copy"),
        (pw.Exercise("late", pw.next_rank(), position=24), None, "no answer for Ada"),
    ],
)
def test_what_cannot_be_printed_is_refused(exercise, key, reason, printed, tmp_path):
    with pytest.raises(ValueError, match=reason):
        printed(exercise, ["Ada"], key)
    assert not [*tmp_path.iterdir()]


def test_a_handout_replaces_an_earlier_one_and_no_other_page(tmp_path):
    sheets, key = tmp_path / "sheets.html", tmp_path / "key.html"
    for name in ("Ada", "Grace"):
        pw.handout("3b", name, sheets, key=key)
    assert "Grace" in sheets.read_text(encoding="utf-8")
    key.write_text("<p>my own notes")
    with pytest.raises(ValueError, match=r"key\.html is no earlier handout"):
        pw.handout("3b", "Ada", sheets, key=key)
    assert key.read_text() == "<p>my own notes"
