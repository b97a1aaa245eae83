"""What the linters do not check: circles of imports, docstrings and the page's types."""

import ast
import graphlib
from importlib.util import find_spec
from pathlib import Path

import grimp

import pyramid_widget as pw
from tests import protocol
from tests.api_reference import node_of


def test_no_modules_import_in_a_circle():
    """An import inside a function does not count, since it runs after all are loaded."""
    graph = grimp.build_graph("pyramid_widget", exclude_type_checking_imports=True, cache_dir=None)
    imports = {}
    for module in graph.modules:
        lines = Path(find_spec(module).origin).read_text(encoding="utf-8").splitlines()
        imports[module] = {
            other
            for other in graph.find_modules_directly_imported_by(module)
            for found in graph.get_import_details(importer=module, imported=other)
            if not lines[found["line_number"] - 1].startswith(" ")
        }
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


def undocumented(things):
    """From the source, since a dataclass makes up a ``__doc__`` and a subclass can inherit one."""
    nodes = list(map(node_of, things))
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


def test_every_public_name_has_a_docstring():
    things = [getattr(pw, name) for name in pw.__all__ if name != "strategies"]
    things += [getattr(pw.strategies, name) for name in pw.strategies.__all__]
    assert undocumented(things) == []


def test_the_pages_types_are_pythons():
    for path, text in protocol.files().items():
        assert path.read_text(encoding="utf-8") == text, "run python -m tests.protocol"
