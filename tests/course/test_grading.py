import json
import shutil

import pandas as pd
import pytest

import pyramid_widget as pw
from pyramid_widget.course.checking import RECORD
from tests.course.hand_ins import answers, hand_in

LAB_1 = ["1a", "1e", "1f", "1g", "1h"]


def test_a_class_is_graded_and_what_is_amiss_is_named(tmp_path):
    folder, ada = tmp_path / "in", pw.Lab(1, "Ada")
    hand_in(folder / "a/lab.ipynb", *answers("Ada", "1a"), ada.check(9, "1e"), ada.check(..., "1f"))
    hand_in(folder / "b/lab.ipynb", *answers("jose obrien", "1a", "1e"))
    hand_in(folder / "c/lab.ipynb", *answers("Cy", "1a", "1e"))
    hand_in(folder / "c/lab (1).ipynb", *answers("Cy", "1a"))
    hand_in(folder / "d/lab.ipynb", pw.Lab(1, "").check(9, "1a"))
    hand_in(folder / "e/lab.ipynb", source='name = "Eve"  # type yours')
    hand_in(folder / "f/lab.ipynb", *answers("=Fay()", "1a"))
    (folder / "g.ipynb").write_text('{"cells": [')
    (folder / "h.pdf").write_text("a picture of it")
    hand_in(folder / "a/.ipynb_checkpoints/lab-checkpoint.ipynb", *answers("Ada", "1a"))
    listed = ["Ada", "O’Brien, José", "Cy", "Dee", "Eve"]
    with pytest.warns(UserWarning, match=r"(?s)missing: Dee.*unreadable: g.ipynb.*h\.pdf"):
        table = pw.grade(folder, listed)
    assert list(table) == [*LAB_1, "score", "status", "out_of", "typed", "file", "note"]
    assert table[["score", "status"]].T.to_dict("list") == {
        "Ada": [1, "ok"],
        "O’Brien, José": [2, "ok"],
        "Cy": [2, "duplicate"],
        "Dee": [0, "missing"],
        "Eve": [0, "empty"],
        "'=Fay()": [1, "not listed"],
        "d/lab.ipynb": [0, "unnamed"],
        "g.ipynb": [0, "unreadable"],
    }
    assert table.loc["Ada", ["1a", "1e"]].tolist() == [True, False]
    assert table.loc["Ada", "1f"] is pd.NA
    assert table.loc["O’Brien, José", "typed"] == "jose obrien"
    assert "c/lab (1).ipynb scores 1" in table.loc["Cy", "note"]
    with pytest.warns(UserWarning, match="need a look"):
        zipped = pw.grade(shutil.make_archive(tmp_path / "export", "zip", folder), listed)
    assert zipped["score"].tolist() == table["score"].tolist()


def test_no_tick_is_trusted(tmp_path):
    forged = pw.Feedback(True, "Right.", "Ada", "1e", 0.999)
    hand_in(tmp_path / "ada.ipynb", forged)
    with pytest.warns(UserWarning, match="mismatch: Ada"):
        assert pw.grade(tmp_path)["1e"].tolist() == [False]
    key = pw.answer_key(["Ada", "Grace"], 1)["1e"]
    assert key["Ada"] != key["Grace"]
    copied = answers("Grace", "1e")
    hand_in(tmp_path / "ada.ipynb", *answers("Ada", "1a"), *copied, source='name = "Ada"')
    with pytest.warns(UserWarning, match="mixed names: Ada"):
        assert pw.grade(tmp_path).loc["Ada", ["1a", "1e"]].tolist() == [True, False]


def test_a_copy_of_a_friends_notebook_leaves_the_friends_mark_alone(tmp_path):
    ada = answers("Ada", "1a", "1e")
    hand_in(tmp_path / "ada.ipynb", *ada, source='name = "Ada"')
    hand_in(tmp_path / "han.ipynb", ada[0], pw.Lab(1, "Ada").check(9, "1e"), source='name = "Han"')
    with pytest.warns(UserWarning, match="mixed names: Han"):
        table = pw.grade(tmp_path, ["Ada", "Han"])
    assert table.loc["Ada", ["score", "status"]].tolist() == [2, "ok"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("lab-1", "lab-1-1"), ("lab", "lab (1)"), ("lab", "Lab-Copy1"), ("try 9", "try 10")],
)
def test_a_resubmission_counts(first, second, tmp_path):
    hand_in(tmp_path / f"{first}.ipynb", pw.Lab(1, "Ada").check(9, "1a"))
    hand_in(tmp_path / f"{second}.ipynb", *answers("Ada", "1a"))
    with pytest.warns(UserWarning, match="duplicate: Ada"):
        assert pw.grade(tmp_path)["score"].tolist() == [1]


def test_a_students_labs_share_a_row_and_namesakes_stay_apart(tmp_path):
    hand_in(tmp_path / "1.ipynb", *answers("José", "1a"))
    hand_in(tmp_path / "2.ipynb", *answers("JOSÉ", "3b", "3c", lab=3))
    hand_in(tmp_path / "3.ipynb", *answers("Jose", "1a"))
    assert pw.grade(tmp_path, ["José", "Jose"])["score"].tolist() == [3, 1]
    assert pw.grade(tmp_path)["score"].to_dict() == {"Jose": 1, "José": 3}


def test_an_instructors_exercises_are_graded(tmp_path):
    mine = pw.Exercise("partner", pw.next_pairs(), position=3)
    game = mine.position("Ada")
    hand_in(tmp_path / "a.ipynb", mine.check(pw.probability(pw.next_pairs(), game), game))
    assert pw.grade(tmp_path, exercises=[mine, "3b"]).iloc[0, :3].tolist() == [True, pd.NA, 1]
    with pytest.warns(UserWarning, match="no key: Ada"):
        assert "pass exercises=" in pw.grade(tmp_path).loc["Ada", "note"]
    with pytest.raises(TypeError, match="write exercises="):
        pw.grade(tmp_path, [mine])
    with pytest.raises(ValueError, match="two columns"):
        pw.grade(tmp_path, exercises=[mine, pw.Exercise("partner", 1)])


@pytest.mark.parametrize(
    "record",
    [
        [1],
        "text",
        {"name": 5, "exercise": ["1a"]},
        {"name": "\ud800", "exercise": "1a", "answer": {}},
    ],
)
def test_an_edited_record_spoils_only_its_own_notebook(record, tmp_path):
    hand_in(tmp_path / "good.ipynb", *answers("Ada", "1a"))
    notebook = json.loads((tmp_path / "good.ipynb").read_text(encoding="utf-8"))
    notebook["cells"][1]["outputs"][0]["data"][RECORD] = record
    (tmp_path / "bad.ipynb").write_text(json.dumps(notebook))
    with pytest.warns(UserWarning, match="need a look"):
        assert sorted(pw.grade(tmp_path, ["Ada"])["score"]) == [0, 1]


def test_a_folder_with_no_notebooks_is_an_error(tmp_path):
    (tmp_path / "lab.html").write_text("exported")
    with pytest.raises(ValueError, match=r"(?s)no notebooks.*lab\.html"):
        pw.grade(tmp_path)
