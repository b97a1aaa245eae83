import html
import re

import pytest

import pyramid_widget as pw
from pyramid_widget.course.keys import NUMBERS
from pyramid_widget.course.notebooks import questions, solutions
from tests.course.hand_ins import answers, hand_in, notebook, work
from tests.course.sites import ADA, CARA, OTTO, Sent, download

pytestmark = pytest.mark.filterwarnings("ignore:some hand-ins need a look")


def words(path):
    return html.unescape(re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8")))


def test_a_page_has_the_position_the_cell_the_right_answer_and_the_mistake(tmp_path):
    lab = pw.Lab(1, "Ada")
    checks = lab.check(4 / 52, "1.1"), *answers("Ada", "1e"), lab.check(..., "1.3")
    hand_in(tmp_path / "in/a.ipynb", *checks, code="answer = 4 / 52")
    pw.grade(tmp_path / "in", feedback=tmp_path / "pages")
    page = tmp_path / "pages/Ada.html"
    assert html.escape(str(lab.position("1.1"))) in page.read_text(encoding="utf-8")
    for part in (
        "1 out of 5",
        "Exercise 1.1: ✗ not right (0 of 1)\nWith 18 cards in your stock",
        "You answered 0.0769231, in this cell:\nanswer = 4 / 52",
        "What went wrong: that counts cards you can already see.",
        "The right answer is 1/6",
        "unseen cards: 3/18",
        "Exercise 1.2: ✓ right (1 of 1)",
        "Exercise 1.3: not answered (0 of 1)\nA partner totals 13 with",
        "The position is that of exercise 1.2.",
        "Exercise 1.5: not answered",
    ):
        assert part in words(page)


def test_an_instructors_exercise_shows_its_working_and_its_points(tmp_path):
    event = pw.count(rank="K", in_next=5) == 1
    mine = pw.Exercise("one king", event, position=4, points=2.5)
    right = pw.probability(event, mine.position("Ada"))
    hand_in(tmp_path / "a.ipynb", mine.check(right, name="Ada"))
    assert pw.grade(tmp_path, exercises=mine, feedback=tmp_path)["score"].tolist() == [2.5]
    assert "2.5 out of 2.5" in (said := words(tmp_path / "Ada.html")) and right.working in said


def test_a_students_text_stays_text_and_their_page_stays_in_the_folder(tmp_path):
    name, code = "../<script>a()</script>", "</pre><img src=x onerror=b()>"
    hand_in(tmp_path / "in/a.ipynb", *answers(name, "1a"), code=code)
    pw.grade(tmp_path / "in", ["con", name], feedback=tmp_path / "pages")
    assert len(pages := sorted(tmp_path.rglob("*.html"))) == 2
    assert {page.parent.name for page in pages} == {"pages"}
    assert name in words(pages[0]) and code in words(pages[0])
    assert not re.search("<script|<img src=x", pages[0].read_text(encoding="utf-8"))


def test_no_page_names_another_student_or_gives_answers_to_one_who_may_yet_hand_in(tmp_path):
    uploads = [Sent(ADA, work("Ada Ng", 3)), Sent(CARA, work("Ada Ng", 0))]
    pw.grade(*download(tmp_path, "Canvas", uploads), feedback=tmp_path / "pages")
    cara = words(tmp_path / "pages/Smith, Cara (c_smith).html")
    assert "not the one that was expected" in cara and "Ada" not in cara
    otto = words(tmp_path / "pages/Pémberton, Otto (opem2).html")
    assert "No notebook of yours" in otto and "right answer" not in otto


def test_one_students_wrong_lab_is_flagged_and_is_on_no_other_page(tmp_path):
    next_week = notebook(*answers(OTTO.name, "3b", lab=3))
    uploads = [Sent(ADA, work("Ada Ng", 3)), Sent(CARA, work(CARA.name, 1)), Sent(OTTO, next_week)]
    marks = pw.grade(*download(tmp_path, "Canvas", uploads), feedback=tmp_path / "pages")
    assert marks["status"].tolist() == ["ok", "ok", "other lab"]
    ada = words(tmp_path / "pages/Ng, Ada (ang3).html")
    assert "3 out of 5" in ada and "Exercise 3.2" not in ada


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("answer = 3 / 18  # second try\nlab.check(answer, '1.1')", False),
        ("lab.check(1 / 6, '1.1')", False),
        ("answer = kings / n\nlab.check(answer, '1.1')", True),
        ("answer = 9 ** 9 ** 9", True),
    ],
)
def test_a_cell_that_was_edited_and_not_run_is_not_passed_off_as_the_answer(code, shown, tmp_path):
    hand_in(tmp_path / "a.ipynb", pw.Lab(1, "Ada").check(4 / 52, "1.1"), code=code)
    pw.grade(tmp_path, feedback=tmp_path)
    said = words(tmp_path / "Ada.html")
    assert "You answered 0.0769231" in said and "may have been edited" in said
    assert (code in said) == shown


def test_a_blank_upload_is_shown_no_key(tmp_path):
    dots = notebook(pw.Lab(1, CARA.name).check(..., "1.1"), source=f"name = {CARA.name!r}")
    not_run = notebook(source=f"name = {OTTO.name!r}")
    uploads = [Sent(ADA, work(ADA.name, 3)), Sent(CARA, dots), Sent(OTTO, not_run)]
    pw.grade(*download(tmp_path, "Canvas", uploads), feedback=tmp_path / "pages")
    keyed = [page.name for page in tmp_path.glob("pages/*") if "right answer" in words(page)]
    assert keyed == ["Ng, Ada (ang3).html"]


def test_grading_again_removes_the_earlier_pages_and_nothing_else(tmp_path):
    hand_in(tmp_path / "a.ipynb", *answers("Ada", "1a"))
    (tmp_path / "Ada.html").write_text("her own export")
    pw.grade(tmp_path / "a.ipynb", ["Ada", "Grace"], feedback=tmp_path)
    pw.grade(tmp_path / "a.ipynb", ["Ada"], feedback=tmp_path)
    assert {page.name for page in tmp_path.glob("*.html")} == {"Ada.html", "Ada 2.html"}
    assert (tmp_path / "Ada.html").read_text() == "her own export"


def test_every_exercise_has_its_question_and_its_solution():
    assert questions().keys() == solutions().keys() == NUMBERS.keys()
