"""Notebooks that a kernel ran under version 0.2, and a table of marks that it saved."""

from pathlib import Path

import pytest

import pyramid_widget as pw
from tests.course.importers import imported
from tests.course.sites import ADA, CLASS, OTTO, canvas

HERE = Path(__file__).parent
NAME = "Émile O’Brien"


@pytest.mark.parametrize("lab", [1, 7, 9, 10])
def test_a_solved_lab_gets_full_marks(lab):
    marks = pw.grade(HERE / f"hand-ins/third-lab-{lab}.ipynb.json", [NAME]).loc[NAME]
    assert (marks["score"], marks["status"]) == (marks["out_of"], "ok")
    assert marks["score"] == (6 if lab == 10 else 5)


def test_an_instructors_exercises_are_marked_and_a_deleted_one_has_no_key():
    kings = pw.Exercise("kings", pw.count(rank="K", in_next=5), position=4, lab="week3")
    partner = pw.Exercise("partner", pw.next_pairs(), position=4, lab="week3")
    path = HERE / "hand-ins/third-own.ipynb.json"
    marks = pw.grade(path, exercises=[kings, partner]).loc[NAME]
    assert marks[["kings", "partner", "status"]].tolist() == [True, False, "ok"]
    with pytest.warns(UserWarning, match="no key"):
        marks = pw.grade(path).loc[NAME]
    assert marks["1a"] and "'1b'" in marks["note"]


@pytest.mark.parametrize("file", ["third.csv", "third.xlsx"])
def test_a_table_of_marks_opens_and_asks_for_its_total(file, tmp_path):
    export, upload = tmp_path / "export.csv", tmp_path / "upload.csv"
    export.write_bytes(canvas(CLASS, top=100))
    with pytest.raises(ValueError, match="out_of="):
        pw.gradebook(HERE / "marks" / file, export, upload, column="Lab 1")
    with pytest.warns(UserWarning, match=r"not marked \(unreadable\).*Smith, Cara"):
        pw.gradebook(HERE / "marks" / file, export, upload, column="Lab 1", out_of=5)
    assert imported("Canvas", upload, CLASS, 100) == {(ADA, "Lab 1"): 60, (OTTO, "Lab 1"): 0}
