import nbformat
import pytest
from nbclient import NotebookClient

import pyramid_widget as pw
from pyramid_widget.course.handouts import NOTEBOOKS, copy_notebooks

NAMES = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
LABS = [name for name in NAMES if name.startswith("lab")]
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


def test_there_are_ten_clean_notebooks_of_short_cells():
    assert (len(LABS), NAMES[-2:]) == (8, ["play", "scripting"])
    for name in NAMES:
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
        nbformat.validate(notebook)
        assert "widgets" not in notebook.metadata
        for cell in notebook.cells:
            assert cell.cell_type != "code" or (not cell.outputs and cell.source.count("\n") < 10)


@pytest.mark.parametrize("name", NAMES)
def test_each_runs_as_handed_out(name, tmp_path, monkeypatch):
    copy_notebooks(tmp_path)
    said = execute(path := tmp_path / f"{name}.ipynb", monkeypatch)
    assert said
    if name in LABS:
        checks = [text for cell, text in said.items() if cell.startswith(("exercise", "name"))]
        assert len(checks) > 4 and all("Type your name" in text for text in checks)
        assert not list(tmp_path.rglob("*.csv"))
        with pytest.warns(UserWarning, match="unnamed"):
            assert pw.grade(path)["score"].tolist() == [0]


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
