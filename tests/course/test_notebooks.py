from itertools import pairwise
from numbers import Rational
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import pyramid_widget as pw
from pyramid_widget.course.exercises import solved
from pyramid_widget.course.keys import EXERCISES, NUMBERS
from pyramid_widget.course.notebooks import NOTEBOOKS, copy_notebooks, questions

NAMES = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
LABS = [name for name in NAMES if name.startswith("lab")]
HOW_EXACT = {
    "Give it exactly.": Rational,
    "Give a whole number.": int,
    "Three figures will do.": float,
}
DOCS = Path(__file__).parents[2] / "docs"
STUDENT = "Arun s/o Kumar"


def execute(path, monkeypatch, name=""):
    """Run all and save. Returns what each cell printed last, by its id."""
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('name = ""', f'name = "{name}"')
    NotebookClient(notebook, timeout=180, resources={"metadata": {"path": path.parent}}).execute()
    nbformat.write(notebook, path)
    outputs = {cell.id: cell.outputs for cell in notebook.cells if cell.get("outputs")}
    assert not [o for cell in outputs.values() for o in cell if o.get("name") == "stderr"]
    return {name: cell[-1].get("data", {}).get("text/plain") for name, cell in outputs.items()}


def test_each_lab_numbers_its_exercises_with_no_gap_and_says_how_exact_to_be():
    numbers = []
    for name in LABS:
        cells = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells
        asked = [(a, b) for a, b in pairwise(cells) if b.id.startswith("exercise-")]
        for count, (question, check) in enumerate(asked, 1):
            numbers.append(number := f"{name.split('-')[1]}.{count}")
            exercise = EXERCISES[check.id.removeprefix("exercise-")]
            assert NUMBERS[exercise.name] == number
            assert f"**{number}**" in question.source and f'"{number}"' in check.source
            assert question.source.endswith(tuple(HOW_EXACT))
        names = " ".join(check.id.removeprefix("exercise-") for _, check in asked)
        assert f"| {names} |" in (DOCS / "teaching.md").read_text(encoding="utf-8")
    assert sorted(numbers) == sorted(NUMBERS.values())


@pytest.mark.slow
def test_how_exact_to_be_is_what_the_check_needs():
    for name, question in questions().items():
        if EXERCISES[name].has_key:
            (kind,) = (kind for words, kind in HOW_EXACT.items() if question.endswith(words))
            assert isinstance(solved(EXERCISES[name], "Ada").key.answer, kind), name


def test_the_notebooks_are_clean_and_their_cells_short():
    for name in NAMES:
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
        nbformat.validate(notebook)
        assert "widgets" not in notebook.metadata
        for cell in notebook.cells:
            assert cell.cell_type != "code" or (not cell.outputs and cell.source.count("\n") < 10)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_runs_as_handed_out(name, tmp_path, monkeypatch):
    copy_notebooks(tmp_path)
    said = execute(path := tmp_path / f"{name}.ipynb", monkeypatch)
    assert said
    if name in LABS:
        checks = [text for cell, text in said.items() if cell.startswith(("exercise", "name"))]
        assert len(checks) > 1 and all("Type your name" in text for text in checks)
        assert not list(tmp_path.rglob("*.csv"))
        with pytest.warns(UserWarning, match="unnamed"):
            assert pw.grade(path)["score"].tolist() == [0]


@pytest.mark.slow
@pytest.mark.parametrize("name", LABS)
def test_the_solutions_pass_and_get_full_marks(name, tmp_path, monkeypatch):
    copy_notebooks(tmp_path, solutions=True)
    said = execute(path := tmp_path / f"{name}-solved.ipynb", monkeypatch, STUDENT)
    checks = {cell: text for cell, text in said.items() if cell.startswith("exercise")}
    assert {*checks.values()} == {"✓ Right."}
    marks = pw.grade(path, [STUDENT]).loc[STUDENT]
    assert (marks["score"], marks["status"]) == (len(checks.keys() - {"exercise-5c"}), "ok")
    if name.startswith("lab-4"):
        assert list(pw.pool(tmp_path / "lab-4-results").runs) == [STUDENT]


@pytest.mark.slow
def test_lab_4_saves_only_the_students_own_run_and_says_where(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cells = nbformat.read(NOTEBOOKS / "lab-4-monte-carlo.ipynb", 4).cells
    code, names = {cell.id: cell.source for cell in cells}, {"guess": "?"}

    def run(name, *ids):
        exec(code["name"].replace('name = ""', f"name = {name!r}"), names)
        for each in ids:
            exec(code[each], names)
        return capsys.readouterr().out

    run("", "cell-8", "cell-16", "cell-18", "save")
    assert "Nothing was saved" in run("ada ng", "save") and not [*tmp_path.rglob("*.csv")]
    for name in ("ada ng", "Ada Ng", "Ada Ng"):
        said = run(name, "cell-8", "save")
        (file,) = tmp_path.rglob("*.csv")
        assert f"Hand in this file with your notebook: {file.relative_to(tmp_path)}" in said
        assert [*pw.pool(file).runs] == [name]


@pytest.mark.slow
def test_lab_9_shows_the_error_that_lies_inside_a_sure_win(capsys):
    cells = nbformat.read(NOTEBOOKS / "lab-9-working-backwards.ipynb", 4).cells
    pictures = []
    names = {"pw": pw, "start": pw.Lab(9, "Grace").position("9.1"), "display": pictures.append}
    exec("\n".join(cell.source for cell in cells if cell.id in ("slips-search", "slips")), names)
    said = capsys.readouterr().out
    assert "from 2/3 to 0" in said and "from 1 to 0" in said and len(pictures) == 2
