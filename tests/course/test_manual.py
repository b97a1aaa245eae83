"""The manual's examples that need a class's files, or Otter. ``test_docs.py`` runs the others."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.course.hand_ins import notebook, work
from tests.course.importers import imported
from tests.course.sites import ADA, CLASS, Sent, download

PAGE = (Path(__file__).parents[2] / "docs/exercises.md").read_text(encoding="utf-8")
OPENING, *WEEK, OTTER = re.findall(r"```py\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.filterwarnings("ignore:some hand-ins need a look", "ignore:look at these")
def test_the_week_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names := {})
    kings = names["kings"]
    own = notebook(kings.check(kings.key(ADA.name).iloc[0, 0], name=ADA.name))
    for content, code, score in [(work(ADA.name, 3), [OPENING], 3), (own, WEEK, 2 / 3 * 5)]:
        download(tmp_path, "Canvas", [Sent(ADA, content)])
        exec("".join(code), names)
        stored = imported("Canvas", tmp_path / "upload.csv", CLASS)
        assert [*stored.values()] == pytest.approx([score, 0, 0], abs=1e-5)


def test_the_otter_test_passes_only_a_right_answer(monkeypatch):
    otter = SimpleNamespace(test_case=lambda points: lambda test: test)
    monkeypatch.setitem(sys.modules, "otter.test_files", otter)
    exec(OTTER, names := {})
    names["test_king"](1 / 6, "Ada")
    with pytest.raises(AssertionError, match="already see"):
        names["test_king"](4 / 52, "Ada")
