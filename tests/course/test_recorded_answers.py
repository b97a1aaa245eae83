"""Notebooks as editors and browsers save them, and the limits on them."""

import json
import os
import sys

import pandas as pd
import pytest

import pyramid_widget as pw
from pyramid_widget.course.checking import RECORD
from tests.course.hand_ins import answers, cell, hand_in, notebook, notebook_of, work, zipped

pytestmark = pytest.mark.filterwarnings("ignore:some hand-ins need a look")


@pytest.mark.parametrize("ending", [".ipynb.json", ".ipynb.txt", ".IPYNB"])
def test_a_notebook_is_read_under_the_name_that_a_browser_gave_it(ending, tmp_path):
    (tmp_path / f"lab{ending}").write_text(work("Ada", 2))
    assert pw.grade(tmp_path)["score"].to_dict() == {"Ada": 2}


@pytest.mark.parametrize("saved", [json.dumps, lambda r: json.dumps(r, indent=1).splitlines(True)])
def test_a_record_saved_as_text_is_read(saved, tmp_path):
    content = json.loads(work("Ada", 2))
    data = content["cells"][1]["outputs"][0]["data"]
    data[RECORD] = saved(data[RECORD])
    (tmp_path / "lab.ipynb").write_text(json.dumps(content))
    assert pw.grade(tmp_path).loc["Ada", ["score", "status"]].tolist() == [2, "ok"]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (r"name = 'Sean O\'Brien'", "Sean O'Brien"),
        ('name="Ada #1"  # "yours"', "Ada #1"),
        (r'name = "Ren\u00e9"', "René"),
        ('name = """Ada"""; lab = pw.Lab(1, name)', "Ada"),
        ("name = 20417", "20417"),
        ("name = input()", "Ada"),
        ('name = "Ad"\nname = "Ada"', "Ada"),
    ],
)
def test_the_name_is_read_as_python_reads_it(source, name, tmp_path):
    hand_in(tmp_path / "lab.ipynb", *answers(name, "1a", "1e"), source=source)
    assert pw.grade(tmp_path).loc[name, ["score", "status"]].tolist() == [2, "ok"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: " " * 20_000_001, "over 20 MB"),
        (lambda: '{"cells": [' + "{}," * 3_000_000 + "{}]}", "far more cells"),
        (lambda: notebook_of([cell("")] * 5001), "far more cells"),
        (lambda: "[" * 500_000, "is damaged"),
    ],
)
def test_a_notebook_past_a_limit_spoils_only_itself(content, reason, tmp_path):
    (path := tmp_path / "in.zip").write_bytes(
        zipped({"a.ipynb": work("Ada", 2), "b.ipynb": content()})
    )
    ada, other = pw.grade(path).itertuples()
    assert (ada.score, other.status) == (2, "unreadable") and reason in other.note


def test_any_name_can_be_saved_in_a_spreadsheet_and_is_no_formula(tmp_path):
    folder = tmp_path / "in"
    for number, name in enumerate(["A\x07da", "\t=1+1", "@SUM(1)", "\ud800"]):
        hand_in(folder / f"{number}.ipynb", source=f"name = {name!r}")
    for name in ["\t=cmd.ipynb", "bell\x07.ipynb", os.fsdecode(b"caf\xe9.ipynb")]:
        if sys.platform == "linux":
            (folder / name).write_text(notebook())
    table = pw.grade(folder, feedback=tmp_path / "pages")
    table.to_csv(tmp_path / "marks.csv")
    table.to_excel(tmp_path / "marks.xlsx")
    cells = pd.read_csv(tmp_path / "marks.csv", dtype=str, keep_default_na=False).to_numpy().flat
    assert not [text for text in cells if text.strip().startswith(("=", "+", "-", "@"))]
    assert len(pd.read_excel(tmp_path / "marks.xlsx")) == len([*(tmp_path / "pages").iterdir()])
