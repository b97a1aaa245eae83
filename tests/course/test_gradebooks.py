"""A cell is written only from a mark of that student's own work, on the site's own scale."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import pyramid_widget as pw
from tests.course.hand_ins import answers, notebook, work, zipped
from tests.course.importers import imported, rows_in
from tests.course.sites import ADA, CARA, CLASS, OTTO, SITES, Person, Sent, canvas, download

pytestmark = [
    pytest.mark.filterwarnings("ignore:some hand-ins need a look"),
    pytest.mark.filterwarnings("ignore:look at these"),
    pytest.mark.filterwarnings("ignore:students who share a name"),
]
IMPORTING = [site for site in SITES if site != "Gradescope"]
EXPORTS = Path(__file__).parent / "fixtures" / "exports"
NELL = "Nell Ashgrove"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def graded(site="Canvas", grades=None, top=5, **options):
    uploads = [Sent(ADA, work("Ada Ng", 3)), Sent(CARA, work("Cara Smith", 1))]
    hand_ins, export = download(Path(), site, uploads)
    export.write_bytes(SITES[site][1](CLASS, grades, top))
    return pw.grade(hand_ins, export, **options)


def upload(marks, column="Lab 1", export="export.csv", **options):
    return pw.gradebook(marks, export, "upload.csv", column=column, **options)


def stored(site="Canvas", top=5, people=CLASS):
    """Each student's new grade, or ``None`` where the site's is left alone."""
    changes = imported(site, Path("upload.csv"), people, top)
    assert {title for _, title in changes} <= {"Lab 1"}
    return [changes.get((one, "Lab 1")) for one in people]


def two_calls(export, files, listed=True, **options):
    """The manual's calls, on one of the stored exports or on some text. Gives the upload's rows."""
    if export.endswith(".csv"):
        shutil.copy(EXPORTS / f"export-{export}", "export.csv")
    else:
        Path("export.csv").write_text(export, encoding="utf-8")
    Path("in.zip").write_bytes(zipped(files))
    upload(pw.grade("in.zip", "export.csv" if listed else None), **options)
    return [list(row.values()) for row in rows_in(Path("upload.csv"))]


def header():
    return list(rows_in(Path("upload.csv"))[0])


PEOPLE = [*CLASS, Person("Pia", "Lindqvist", "pl5", 110), Person("美", "李", "li9", 111)]
STRANGER = Person("Zed", "Quill", "zq1", 300)
UNMARKED = {
    "damaged": lambda name: '{"cells',
    "not run": lambda name: notebook(source=f"name = {name!r}"),
    "no key": lambda name: notebook(
        *answers(name, "1a"), pw.Exercise("own", 1).check(1, name=name)
    ),
}
A_STUDENT = st.tuples(
    st.integers(0, 5) | st.sampled_from([None, None, *UNMARKED]), st.sampled_from(["", "1", "EX"])
)


@pytest.mark.parametrize("site", IMPORTING)
@pytest.mark.slow
def test_a_site_stores_each_students_share_of_its_maximum_and_nothing_else(site):
    @settings(max_examples=20)
    @given(
        st.lists(A_STUDENT, min_size=4, max_size=4),
        st.integers(0, 5),
        st.sampled_from([1, 2.5, 5, 7, 100]),
        st.booleans(),
        st.sampled_from([None, "marks.csv", "marks.xlsx"]),
    )
    def round_trip(others, first, top, has_stranger, saved):
        did, had = zip((first, ""), *others, strict=True)
        uploads = [
            Sent(one, UNMARKED[what](one.name) if what in UNMARKED else work(one.name, what))
            for one, what in zip(PEOPLE, did, strict=True)
            if what is not None
        ]
        if has_stranger:
            uploads.append(Sent(STRANGER, work(STRANGER.name, 5)))
        hand_ins, export = download(Path(), site, uploads, PEOPLE)
        export.write_bytes(SITES[site][1](PEOPLE, had, top))
        marks = pw.grade(hand_ins, export)
        if saved:
            (marks.to_csv if saved.endswith("csv") else marks.to_excel)(saved)
        told = {"maximum": top} if site == "Moodle's gradebook" else {}
        assert len(upload(saved or marks, **told)) == has_stranger
        for what, old, new in zip(did, had, stored(site, top, PEOPLE), strict=True):
            if old == "EX":
                assert new in (None, "EX")
            elif isinstance(what, int):
                assert new == pytest.approx(what / 5 * top)
            else:
                assert new == (0 if what is None and not old and not has_stranger else None)

    round_trip()


@pytest.mark.parametrize("site", IMPORTING)
def test_marks_made_with_no_class_list_are_placed_too(site):
    graded(site)
    assert upload(pw.grade("submissions.zip"), maximum=5) == []
    assert stored(site) == [3, 1, None]


def test_the_total_is_the_labs_however_few_finish_and_scaling_is_told():
    marks = graded(top=100)
    assert marks["out_of"].tolist() == [5] * 3
    with pytest.warns(UserWarning, match="out of 5 were scaled to the site's maximum of 100"):
        upload(marks)
    assert stored(top=100) == [60, 20, 0]
    upload(marks.assign(score=marks["score"] * 2), out_of=10)
    assert stored(top=100) == [60, 20, 0]
    with pytest.raises(ValueError, match=r"Ng, Ada scores 60 out of 5.*out_of="):
        upload(marks.assign(score=marks["score"] * 20))


def test_a_bonus_goes_only_where_the_site_takes_it():
    upload(graded().assign(score=6))
    assert stored() == [6, 6, 6]
    with pytest.raises(ValueError, match="past the site's maximum"):
        upload(graded("Moodle").assign(score=6))


@pytest.mark.parametrize("old", ["", "80.00"])
def test_an_export_that_states_no_maximum_is_refused_until_one_is_given(old):
    marks = graded("Moodle's gradebook", ["", "", old])
    with pytest.raises(ValueError, match=r"does not say what the site marks.*maximum="):
        upload(marks)
    assert not Path("upload.csv").exists()
    upload(marks, maximum=100)
    assert stored("Moodle's gradebook") == [60, 20, None if old else 0]


def test_a_title_with_other_spaces_makes_no_second_assignment():
    upload(graded(), "lab1")
    assert stored() == [3, 1, 0]


def test_canvas_gets_one_assignment_and_keeps_an_excuse():
    rows = two_calls("canvas-100.csv", {"ashgrovenell_107_88412_lab.ipynb": work(NELL, 4)})
    assert header() == ["Student", "ID", "SIS Login ID", "Section", "Lab 1 (5521)"]
    assert [row[-1] for row in rows] == ["100.00", "80", "EX"]


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("typed", [NELL, "Otto Pemberton", "Team Red"])
def test_a_moodle_groups_work_goes_to_its_members(typed, listed):
    files = {"Team Red_109_assignsubmission_file/lab.ipynb": work(typed, 4)}
    rows = two_calls("moodle-groups.csv", files, listed)
    grades = {row[0][-3:]: row[2] for row in rows}
    assert grades == {"107": "8", "108": "8"} | ({"109": "0"} if listed else {})


def test_a_group_that_types_one_members_id_is_marked_on_that_deal():
    folder = "Team Red_13_assignsubmission_file/lab.ipynb"
    Path("in.zip").write_bytes(zipped({folder: work("Participant 108", 4)}))
    marks = pw.grade("in.zip", EXPORTS / "export-moodle-groups.csv", by="Identifier")
    assert marks["score"].tolist() == [4, 4, 0]


@pytest.mark.parametrize(
    ("site", "file", "ada"),
    [
        ("Canvas", "teamred_107_88412_lab.ipynb", 4),
        ("Canvas", "teamred_108_88412_lab.ipynb", None),
        ("Canvas", "group1_13_88412_lab.ipynb", None),
        ("Moodle", "Team Red_108_assignsubmission_file/lab.ipynb", None),
        ("Moodle's gradebook", "Team Red_108_assignsubmission_file/lab.ipynb", None),
    ],
)
def test_where_a_groups_members_are_not_known_nobody_gets_a_zero_or_a_strangers_work(
    site, file, ada
):
    hand_ins, export = download(Path(), site, [])
    hand_ins.write_bytes(zipped({file: work(ADA.name, 4)}))
    with pytest.warns(UserWarning, match="a group's or a stray upload may be theirs.*Otto"):
        upload(pw.grade(hand_ins, export), maximum=5)
    assert stored(site) == [ada, None, None]


@pytest.mark.parametrize("listed", [True, False])
def test_anonymous_marking_works_on_moodle(listed):
    files = {"Participant_107_assignsubmission_file/lab.ipynb": work(NELL, 4)}
    assert two_calls("moodle-anonymous.csv", files, listed)[0] == ["Participant 107", "80", "-"]
    with pytest.raises(ValueError, match="no column of names"):
        pw.answer_key("export.csv", 1)


def test_two_anonymous_uploads_under_one_name_are_both_left():
    files = {f"Participant_{n}_assignsubmission_file/l.ipynb": work(NELL, 4) for n in (107, 108)}
    with pytest.warns(UserWarning, match="cannot be told whose"):
        assert two_calls("moodle-anonymous.csv", files) == []


def test_anonymous_marking_on_canvas_is_refused():
    with pytest.raises(ValueError, match="Canvas's anonymous hand-ins"):
        two_calls("canvas-100.csv", {"LATE_anon_p0Ok2_555103_lab-1.ipynb": work(NELL, 4)})
    with pytest.raises(ValueError, match="until anonymous marks are posted"):
        upload(graded(grades=["N/A"] * 3))


NELLS = {"Nell Ashgrove_107_assignsubmission_file/lab.ipynb": work(NELL, 4)}


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("column", ["Lab 1", "Bewertung"])
def test_a_worksheet_in_another_language_has_its_own_column_filled(column, listed):
    rows = two_calls("moodle-german.csv", NELLS, listed, column=column)
    assert header() == ["ID", "Vollständiger Name", "Bewertung", "Zuletzt geändert (Bewertung)"]
    assert rows[0] == ["Teilnehmer/in107", NELL, "1,6", "-"]


def test_the_decimal_mark_is_that_of_the_exports_numbers_and_not_of_its_delimiter():
    export = "Tunniste;Koko nimi;Tila;Arvosana;Maksimi;Muokattu (arvosana)\n"
    export += f"Osallistuja 107;{NELL};Palautettu;;2.00;-\n"
    assert two_calls(export, NELLS) == [["Osallistuja 107", "1.6", "-"]]


@pytest.mark.parametrize(
    ("export", "reason"),
    [
        ("moodle-scale.csv", "the scale 'Fail, Pass'"),
        (f'ID,Name,Bewertung,Skala\nTeilnehmer/in107,{NELL},,"Nein\nJa"\n', "scale 'Nein, Ja'"),
        (f"ID,Name,Bewertung\nTeilnehmer/in107,{NELL},\n", "cannot be told.*'Name', 'Bewertung'"),
        (f"Name,Lab 1 [Total Pts: 5 Letter] |44\n{NELL},\n", "scale of words"),
    ],
)
def test_a_column_that_takes_no_points_or_cannot_be_told_is_refused(export, reason):
    with pytest.raises(ValueError, match=reason):
        two_calls(export, NELLS)
    assert not Path("upload.csv").exists()


@pytest.mark.parametrize("score", ["NaN", "TRUE", True, "l0", -1, "80%", "4/5", "=1+1", 1e999])
def test_a_score_that_is_no_number_is_refused(score):
    with pytest.raises(ValueError, match="for Smith, Cara: give a plain number"):
        upload(graded().assign(score=[3, score, 0]))
    assert not Path("upload.csv").exists()


def test_an_excuse_is_written_only_where_the_site_takes_it():
    upload(graded().assign(score=[3, "ex", 0]))
    assert stored() == [3, "EX", 0]
    with pytest.warns(UserWarning, match="cannot import EX.*Cara"):
        upload(graded("Moodle").assign(score=[3, "EX", 0]))
    assert stored("Moodle") == [3, None, 0]


def test_unmarked_work_is_written_once_the_instructor_has_marked_it():
    uploads = [
        Sent(one, make(one.name)) for one, make in zip(CLASS, UNMARKED.values(), strict=True)
    ]
    marks = pw.grade(*download(Path(), "Canvas", uploads))
    with pytest.warns(UserWarning, match=r"not marked \(no key\).*Otto"):
        upload(marks)
    assert stored() == [None] * 3
    marks.assign(score=[4, 0, 2], status=["unreadable", "ok", "no key"]).to_excel("marks.xlsx")
    upload("marks.xlsx")
    assert stored() == [4, 0, 2]


def test_forgetting_exercises_writes_nothing():
    own = pw.Exercise("own", 1)
    uploads = [Sent(one, notebook(own.check(1, name=one.name))) for one in CLASS]
    upload(pw.grade(*download(Path(), "Canvas", uploads)))
    assert stored() == [None] * 3


def test_work_on_an_exercise_that_has_since_changed_is_left_until_it_is_looked_at():
    handed_out, changed = (pw.Exercise("k", pw.next_rank(), position=n) for n in (4, 5))
    own = notebook(handed_out.check(handed_out.key(ADA.name).iloc[0, 0], name=ADA.name))
    marks = pw.grade(*download(Path(), "Canvas", [Sent(ADA, own)]), [changed])
    upload(marks)
    assert stored() == [None, 0, 0]
    upload(marks.assign(status="ok"))
    assert stored() == [0, 0, 0]


@pytest.mark.parametrize("tried", [True, False])
def test_a_question_with_no_answer_on_a_students_deal_costs_them_no_point(tried):
    easy, impossible = pw.Exercise("easy", 1), pw.Exercise("none", lambda game: 1 / 0)
    own = notebook(*(one.check(1, name=ADA.name) for one in [easy, impossible][: 1 + tried]))
    marks = pw.grade(*download(Path(), "Canvas", [Sent(ADA, own)]), [easy, impossible])
    assert marks["status"].iloc[0] == "no key"
    upload(marks)
    assert stored()[0] is None


def test_work_on_another_lab_is_no_part_of_this_ones_mark():
    def lab_3(one):
        return Sent(one, notebook(*answers(one.name, "3b", "3c", lab=3)), file="lab-3.ipynb")

    uploads = [Sent(one, work(one.name, 4)) for one in PEOPLE[:3]] + [lab_3(ADA), lab_3(PEOPLE[3])]
    files = download(Path(), "Canvas", uploads, PEOPLE)
    upload(pw.grade(*files))
    assert stored(people=PEOPLE) == [4, 4, 4, None, 0]
    upload(pw.grade(*files, exercises=3))
    assert stored(people=PEOPLE) == [2, None, None, 2, 0]


def test_a_file_that_was_skipped_may_be_a_missing_students():
    _, export = download(Path(), "Canvas", [])
    Path("in.zip").write_bytes(zipped({"a.ipynb": work(ADA.name, 3), "scan.pdf": "%PDF"}))
    upload(pw.grade("in.zip", export))
    assert stored() == [3, None, None]


@pytest.mark.parametrize("saved", [None, "marks.csv", "marks.xlsx"])
@pytest.mark.parametrize("by", [None, "SIS Login ID", "SIS User ID"])
@pytest.mark.slow
def test_the_table_is_taken_as_the_instructor_edited_it(saved, by):
    marks = graded(by=by).assign(score=[2.5, None, 4]).iloc[::-1]
    if saved:
        (marks.to_csv if saved.endswith("csv") else marks.to_excel)(saved)
    assert upload(saved or marks) == []
    assert stored() == [2.5, None, 4]


def test_a_table_that_pandas_read_back_has_lost_its_ids_zeros():
    marks = graded(by="SIS User ID").assign(score=[1, 2, 3])
    upload(pd.read_csv(io.StringIO(marks.to_csv())), "Lab 1 (5521)")
    assert stored() == [1, 2, 3]


def test_whoever_cannot_be_placed_is_named():
    marks, people = graded(), [Person("Ada", "Ng", "ang4", 207), CARA, OTTO]
    Path("export.csv").write_bytes(canvas(people))
    with pytest.warns(UserWarning, match="not placed.*Ng, Ada"):
        assert upload(marks) == ["Ng, Ada"]
    assert stored(people=people) == [None, 1, None]


def test_namesakes_get_their_own_marks_and_neither_gets_one_that_may_be_the_others():
    people = [ADA, Person("Ada", "Ng", "ang4", 207), CARA]
    uploads = [Sent(one, work(one.name, n)) for n, one in enumerate(people, 1)]
    marks = pw.grade(*download(Path(), "Canvas", uploads, people))
    upload(marks)
    assert stored(people=people) == [1, 2, 3]
    assert upload(marks.drop(columns="id")) == ["Ng, Ada"] * 2
    Path("a.ipynb").write_text(work(ADA.name, 3))
    upload(pw.grade("a.ipynb", "export.csv"))
    assert stored(people=people) == [None, None, 0]


def test_a_tick_edited_without_its_score_is_pointed_out():
    marks = graded()
    marks.loc["Smith, Cara", "1e"] = True
    with pytest.warns(UserWarning, match="not the total of their marks: Smith, Cara"):
        upload(marks)


def test_a_new_column_is_added_as_each_site_needs():
    upload(graded(), "Lab 2")
    assert [row["Lab 2"] for row in rows_in(Path("upload.csv"))] == ["5", "3", "1", "0"]
    with pytest.raises(ValueError, match="maximum="):
        upload(graded("Brightspace"), "Lab 2")
    upload(graded("Brightspace"), "Lab 2", maximum=5)
    assert imported("Brightspace", Path("upload.csv"), CLASS)[ADA, "Lab 2"] == 3
    with pytest.raises(ValueError, match="create it there"):
        upload(graded("Blackboard"), "Lab 2")


def test_headings_that_nobody_could_guess_are_settled_by_by():
    hand_ins, export = download(Path(), "Blackboard", [Sent(ADA, work("ang3", 2))])
    export.write_text("Opiskelija,Tunnus,Email,Arvosana\nCara,c_smith,c@x.org,\nAda,ang3,a@x.org,")
    upload(pw.grade(hand_ins, export, by="Tunnus"), "Arvosana", maximum=5)
    assert pd.read_csv("upload.csv", index_col="Tunnus")["Arvosana"].to_dict() == {
        "c_smith": 0,
        "ang3": 2,
    }


def test_a_workbook_gives_a_csv_file():
    marks = graded("Moodle", top=10)
    pd.read_csv("export.csv").to_excel("export.xlsx", index=False)
    upload(marks, export="export.xlsx")
    assert stored("Moodle", 10) == [6, 2, 0]


def test_what_would_lose_something_is_refused():
    marks = graded()
    marks.to_csv("marks.csv")
    for table, to, column, reason in [
        (marks, "export.csv", "Lab 1", "keep both"),
        ("marks.csv", "./marks.csv", "Lab 1", "keep both"),
        (marks, "marks.csv", "Lab 1", "keep both"),
        (marks, "submissions.zip", "Lab 1", "keep both"),
        (marks, "upload.xlsx", "Lab 1", r"call it upload\.csv"),
        (marks, "upload.csv", "SIS Login ID", "knows its students by"),
        (marks, "upload.csv", "Current Score", "takes no marks"),
        (marks.drop(columns="score"), "upload.csv", "Lab 1", "must have a column 'score'"),
        (pd.DataFrame({"student": ["Zed"], "score": [1]}), "upload.csv", "Lab 1", "none of these"),
    ]:
        with pytest.raises(ValueError, match=reason):
            pw.gradebook(table, "export.csv", to, column=column)
    assert Path("export.csv").read_bytes() == canvas(CLASS) and not [*Path().glob("upload*")]


@pytest.mark.parametrize("site", ["Canvas", "Moodle"])
def test_an_export_that_pandas_saved_again_gives_the_same_upload(site):
    marks = graded(site, top=10)
    pd.read_csv("export.csv", dtype=str).to_csv("export.csv")
    upload(marks)
    assert stored(site, 10) == [6, 2, 0]
