"""The layers, the hidden order and the docstrings; and that each check is able to fail."""

import ast
import dataclasses
import graphlib
import inspect
import os
import shutil
import subprocess
import sys
import textwrap

import grimp
import pytest

import pyramid_widget as pw
from tests import protocol


def lint(root):
    code = (
        "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"
    )
    environment = os.environ | {"PYTHONPATH": str(root), "COLUMNS": "200"}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)


def test_imports_keep_their_contracts(pytestconfig):
    done = lint(pytestconfig.rootpath)
    assert done.returncode == 0, done.stdout


def test_the_contracts_can_be_broken(pytestconfig, tmp_path):
    shutil.copy(pytestconfig.rootpath / "pyproject.toml", tmp_path)
    package = shutil.copytree(pytestconfig.rootpath / "pyramid_widget", tmp_path / "pyramid_widget")
    (package / "game" / "up.py").write_text("from .. import widget")
    (package / "odds" / "sly.py").write_text("from ..game import hidden, timeline")
    said = lint(tmp_path).stdout
    for contract in ("one way", "the hidden order", "game through its __init__"):
        assert f"{contract} BROKEN" in said


def test_no_modules_import_in_a_circle():
    graph = grimp.build_graph("pyramid_widget", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


def undocumented(things):
    """From the source, since a dataclass makes up a ``__doc__`` and a subclass can inherit one."""
    nodes = [ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0] for thing in things]
    nodes += [member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body]
    return [
        node.name
        for node in nodes
        if isinstance(node, ast.ClassDef | ast.FunctionDef)
        and not node.name.startswith("_")
        and not any(
            ast.unparse(mark).endswith(("setter", "overload")) for mark in node.decorator_list
        )
        and not ast.get_docstring(node)
    ]


@dataclasses.dataclass
class Bare:
    def method(self): ...


def test_every_public_name_has_a_docstring():
    things = [getattr(pw, name) for name in pw.__all__ if name != "strategies"]
    things += [getattr(pw.strategies, name) for name in pw.strategies.__all__]
    assert undocumented([*things, Bare]) == ["Bare", "method"]


@pytest.mark.parametrize("name", ["game.game.Game", "game.rules.Rules", "game.game.View"])
def test_the_paths_in_pickles_stay(name):
    kind = getattr(pw, name.rpartition(".")[2])
    assert f"{kind.__module__}.{kind.__name__}" == f"pyramid_widget.{name}"


def test_the_pages_types_are_pythons():
    for path, text in protocol.files().items():
        assert path.read_text(encoding="utf-8") == text, "run python -m tests.protocol"
