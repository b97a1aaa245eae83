"""The notebooks in the package: their questions and solutions, and copies to hand out."""

import contextlib
import json
import re
from functools import cache
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

_PACKAGE = Path(__file__).parents[1]
#: Inside an installed package, and beside it in a checkout.
NOTEBOOKS = next(
    (path for path in (_PACKAGE / "notebooks", _PACKAGE.parent / "notebooks") if path.is_dir()),
    _PACKAGE / "notebooks",
)
_SOLUTION = re.compile(
    r"(?ms)^## [\d.]+ \((\w+)\)\n\n(?:> (.*?)\n\n)?(.*?)\n\n```python\n(.*?)\n```"
)


class Solution(NamedTuple):
    """An exercise's worked solution, after what its question needs to make sense alone."""

    setting: str
    words: str
    code: str


@cache
def solutions() -> dict[str, Solution]:
    """The labs' solutions, by the exercise's name."""
    text = (NOTEBOOKS / "solutions.md").read_text(encoding="utf-8")
    return {name: Solution(*parts) for name, *parts in _SOLUTION.findall(text)}


@cache
def questions() -> dict[str, str]:
    """The labs' questions as Markdown, by the exercise's name. Each stands above its check."""
    found = {}
    for path in NOTEBOOKS.glob("lab-*.ipynb"):
        for above, cell in pairwise(json.loads(path.read_text(encoding="utf-8"))["cells"]):
            if cell["id"].startswith("exercise-"):
                question = re.split(r"\*\*[\d.]+\*\* ", "".join(above["source"]))[-1]
                found[cell["id"].removeprefix("exercise-")] = question
    return found


def _cell(kind: str, name: str, source: str) -> dict[str, Any]:
    extra: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "metadata": {}, "source": source, **extra}


def _solved(cells: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Put each worked solution in place of the cell with its id."""
    result = []
    for cell in cells:
        if solution := solutions().get(cell["id"].removeprefix("exercise-")):
            _, words, code = solution
            result.append(_cell("markdown", f"{cell['id']}-working", f"**Solution.** {words}"))
            cell = _cell("code", cell["id"], code)
        result.append(cell)
    return result


def _install() -> str:
    """A site serves the front end of the anywidget that built it, which must match Python's."""
    major, minor, *_ = version("anywidget").split(".")
    return f'%pip install -q pyramid-widget "anywidget=={major}.{minor}.*"'


def copy_notebooks(folder: Path, solutions: bool = False, lite: bool = False) -> list[Path]:
    """Write the notebooks that are not there already, and return those."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for source in sorted(NOTEBOOKS.glob("*.ipynb")):
        notebook = json.loads(source.read_text(encoding="utf-8"))
        target = folder / source.name
        if solutions and source.name.startswith("lab"):
            notebook["cells"] = _solved(notebook["cells"])
            target = target.with_stem(f"{source.stem}-solved")
        if lite:
            notebook["cells"].insert(0, _cell("code", "install", _install()))
            notebook["metadata"]["kernelspec"] |= {"name": "python"}
        with contextlib.suppress(FileExistsError), target.open("x", encoding="utf-8") as file:
            file.write(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")
            written.append(target)
    return written
