import io
import re

import pandas as pd
import pytest

import pyramid_widget as pw
from tests.course.hand_ins import notebook, work
from tests.course.sites import ADA, CARA, CLASS, OTTO, SITES, Person, Sent, canvas, download

pytestmark = [
    pytest.mark.filterwarnings("ignore:some hand-ins need a look"),
    pytest.mark.filterwarnings("ignore:look at these"),
]


def graded(folder, site="Canvas", **options):
    uploads = [Sent(ADA, work("Ada Ng", 3)), Sent(CARA, work("Cara Smith", 1))]
    hand_ins, export = download(folder, site, uploads)
    return pw.grade(hand_ins, export, **options), export, folder / "upload.csv"


@pytest.mark.parametrize("site", SITES)
def test_one_column_is_filled_and_every_other_byte_stays(site, tmp_path):
    marks, export, upload = graded(tmp_path, site)
    with pytest.warns(UserWarning, match="status 'missing': .*Otto"):
        assert pw.gradebook(marks, export, upload, column="Lab 1") == []
    assert upload.read_bytes() == SITES[site][1](CLASS, ["3", "1", "0"])


@pytest.mark.parametrize("site", SITES)
def test_marks_made_with_no_class_list_are_placed_too(site, tmp_path):
    _, export, upload = graded(tmp_path, site)
    marks = pw.grade(tmp_path / "submissions.zip")
    assert pw.gradebook(marks, export, upload, column="Lab 1") == []
    assert upload.read_bytes() == SITES[site][1](CLASS, ["3", "1", ""])


@pytest.mark.parametrize("saved", [None, "marks.csv", "marks.xlsx"])
@pytest.mark.parametrize("by", [None, "SIS Login ID", "SIS User ID"])
@pytest.mark.slow
def test_the_table_is_taken_as_the_instructor_edited_it(saved, by, tmp_path):
    marks, export, upload = graded(tmp_path, by=by)
    marks = marks.assign(score=[2.5, None, 4]).iloc[::-1]
    if saved:
        (marks.to_csv if saved.endswith("csv") else marks.to_excel)(marks := tmp_path / saved)
    assert pw.gradebook(marks, export, upload, column="Lab 1") == []
    assert upload.read_bytes() == canvas(CLASS, ["2.5", "", "4"])


def test_a_table_that_pandas_read_back_has_lost_its_ids_zeros(tmp_path):
    marks, export, upload = graded(tmp_path, by="SIS User ID")
    marks = pd.read_csv(io.StringIO(marks.assign(score=[1, "EX", 3]).to_csv()))
    pw.gradebook(marks, export, upload, column="Lab 1 (5521)")
    assert upload.read_bytes() == canvas(CLASS, ["1", "EX", "3"])


def test_whoever_cannot_be_placed_is_named(tmp_path):
    marks, export, upload = graded(tmp_path)
    export.write_bytes(canvas(people := [Person("Ada", "Ng", "ang4", 207), CARA, OTTO]))
    with pytest.warns(UserWarning, match="not placed.*Ng, Ada"):
        assert pw.gradebook(marks, export, upload, column="Lab 1") == ["Ng, Ada"]
    assert upload.read_bytes() == canvas(people, ["", "1", "0"])


def test_namesakes_get_their_own_marks(tmp_path):
    people = [ADA, Person("Ada", "Ng", "ang4", 207)]
    uploads = [Sent(one, work("Ada Ng", n)) for n, one in enumerate(people, 1)]
    hand_ins, export = download(tmp_path, "Canvas", uploads, people)
    with pytest.warns(UserWarning, match="share a name"):
        marks = pw.grade(hand_ins, export)
    pw.gradebook(marks, export, upload := tmp_path / "upload.csv", column="Lab 1")
    assert upload.read_bytes() == canvas(people, ["1", "2"])
    assert pw.gradebook(marks.drop(columns="id"), export, upload, column="Lab 1") == ["Ng, Ada"] * 2


def test_a_missing_student_keeps_a_mark_that_is_there(tmp_path):
    marks, export, upload = graded(tmp_path)
    export.write_bytes(canvas(CLASS, ["1", "", "EX"]))
    pw.gradebook(marks, export, upload, column="Lab 1")
    assert upload.read_bytes() == canvas(CLASS, ["3", "1", "EX"])


def test_a_tick_edited_without_its_score_is_pointed_out(tmp_path):
    marks, export, upload = graded(tmp_path)
    marks.loc["Smith, Cara", "1e"] = True
    with pytest.warns(UserWarning, match="not the total of their marks: Smith, Cara"):
        pw.gradebook(marks, export, upload, column="Lab 1")


def test_a_new_column_is_added_as_each_site_needs(tmp_path):
    def lines(site):
        marks, export, upload = graded(tmp_path, site)
        pw.gradebook(marks, export, upload, column="Lab 2")
        return upload.read_text(encoding="utf-8").splitlines()

    added = [line.rpartition(",")[2] for line in lines("Canvas")]
    assert added == ["Lab 2", "", "3", "3", "1", "0", ""]
    header, ada, *_ = lines("Brightspace")
    assert header.endswith(",Lab 2 Points Grade,End-of-Line Indicator") and ada.endswith(",,3,#")
    with pytest.raises(ValueError, match="create it there"):
        lines("Blackboard")


def test_a_worksheet_in_another_language_is_filled_by_its_own_headings(tmp_path):
    def sheet(*marks):
        rows = [f"Teilnehmer/in{p.number};{p.name};{p.email};{m};5,00" for p, m in marks]
        head = "ID;Vollständiger Name;E-Mail-Adresse;Bewertung;Bestwertung"
        return "\n".join([head, *rows]).encode("cp1252")

    hand_ins, export = download(tmp_path, "Moodle", [Sent(OTTO, work(OTTO.name, 3))])
    export.write_bytes(sheet((ADA, ""), (OTTO, "")))
    marks = pw.grade(hand_ins, export)
    marks["score"] /= 2
    pw.gradebook(marks, export, upload := tmp_path / "upload.csv", column="Bewertung")
    assert upload.read_bytes() == sheet((ADA, "0"), (OTTO, "1,5"))


def test_headings_that_nobody_could_guess_are_settled_by_by(tmp_path):
    hand_ins, export = download(tmp_path, "Blackboard", [Sent(ADA, work("ang3", 2))])
    export.write_text(
        "Opiskelija,Tunnus,Email,Arvosana\nCara,c_smith,c@x.org,\nAda,ang3,a@x.org,\n"
    )
    marks = pw.grade(hand_ins, export, by="Tunnus")
    pw.gradebook(marks, export, upload := tmp_path / "upload.csv", column="Arvosana")
    assert pd.read_csv(upload)["Arvosana"].tolist() == [0, 2]


def test_a_workbook_comes_back_as_a_workbook(tmp_path):
    marks, export, upload = graded(tmp_path, "Gradescope")
    before = pd.read_csv(export, dtype=str)
    before.to_excel(book := tmp_path / "export.xlsx", index=False)
    with pytest.raises(ValueError, match=r"end its name \.xlsx"):
        pw.gradebook(marks, book, upload, column="Lab 1")
    pw.gradebook(marks, book, tmp_path / "upload.xlsx", column="Lab 1")
    after = pd.read_excel(tmp_path / "upload.xlsx", dtype=str)
    assert after["Lab 1"].tolist() == ["3", "1", "0"]
    assert after.drop(columns="Lab 1").equals(before.drop(columns="Lab 1"))


def test_what_would_lose_something_is_refused(tmp_path):
    marks, export, upload = graded(tmp_path)
    for table, to, column, reason in [
        (marks, export, "Lab 1", "keep both"),
        (marks, upload, "SIS Login ID", "knows its students by"),
        (marks.drop(columns="score"), upload, "Lab 1", "must have a column 'score'"),
        (marks.assign(score="=1+1"), upload, "Lab 1", "give a plain number"),
        (pd.DataFrame({"student": ["Zed"], "score": [1]}), upload, "Lab 1", "none of these"),
    ]:
        with pytest.raises(ValueError, match=reason):
            pw.gradebook(table, export, to, column=column)
    assert export.read_bytes() == canvas(CLASS) and not upload.exists()


def test_the_manuals_week_runs_as_written(tmp_path, monkeypatch, pytestconfig):
    monkeypatch.chdir(tmp_path)
    page = (pytestconfig.rootpath / "docs/exercises.md").read_text(encoding="utf-8")
    opening, setting, *steps = re.findall(r"```(?:py|python)\n(.*?)```", page, re.DOTALL)[:4]
    exec(setting, names := {})
    kings = names["kings"]
    ada = notebook(kings.check(kings.key(ADA.name).iloc[0, 0], name=ADA.name))
    for content, code, score in [(work(ADA.name, 3), [opening], "3"), (ada, steps, "2")]:
        download(tmp_path, "Canvas", [Sent(ADA, content)])
        exec("".join(code), names)
        assert (tmp_path / "upload.csv").read_bytes() == canvas(CLASS, [score, "0", "0"])
