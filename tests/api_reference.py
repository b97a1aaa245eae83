"""Write docs/api.md from the docstrings: ``python -m tests.api_reference``."""

import ast
import inspect
import re
import sys
import textwrap
from pathlib import Path

import pyramid_widget as pw
from pyramid_widget.game import FULL
from pyramid_widget.pickles import HOMES

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
SECTIONS = {
    "Games": pw.game,
    "The board": pw.widget,
    "The journal": pw.journal,
    "The solver": pw.solver,
    "Odds": pw.odds,
    "Hints and reviews": pw.coach,
    "Simulation": pw.simulation,
    "Strategies, in `pw.strategies`": pw.strategies,
    "The course": pw.course,
}
INTRODUCTION = """\
This page lists every public name, as in `pw.Game`, with its arguments. It is made from the
docstrings, many of which have an example too: run `pw.Game?` in a notebook to see one."""
MADE_BY_USERS = ("Game", "Rules", "PyramidWidget", "Journal", "Exercise", "Card", "Move")


def node_of(thing):
    """The definition of a class or a function, from the module that holds it."""
    source = inspect.getsource(sys.modules[HOMES.get(thing, thing.__module__)])
    return [n for n in ast.parse(source).body if getattr(n, "name", "") == thing.__name__][-1]


def call(name, function):
    """A signature without its types."""
    if any("property" in ast.unparse(mark) for mark in function.decorator_list):
        return name
    arguments = function.args
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    arguments.args = [each for each in arguments.args if each.arg not in ("self", "cls")]
    text = ast.unparse(arguments)
    for field, value in FULL._asdict().items():
        text = text.replace(f"FULL.{field}", str(value))
    return f"{name}({text.removesuffix(', **unknown')})"


def describe(signature, node, indent=""):
    """A list item with a docstring's prose, and under it, its arguments and attributes."""
    prose, fields = [], []
    for block in ast.get_docstring(node).replace("``", "`").split("\n\n"):
        heading, _, body = block.partition(":\n")
        if heading in ("Args", "Attributes", "Raises"):
            start = {"Args": "argument ", "Attributes": "", "Raises": "raises "}[heading]
            for field in re.split(r"\n(?! )", textwrap.dedent(body)):
                name, words = " ".join(field.split()).split(": ", 1)
                fields.append(f"{indent}  - {start}`{name}`: {words}")
        elif not block.startswith((">>>", " ")):
            prose += block.split()
    return [f"{indent}- {signature}: {' '.join(prose)}", *fields]


def entry(name, thing):
    node = node_of(thing)
    if isinstance(node, ast.FunctionDef):
        return describe(f"**`{call(name, node)}`**", node)
    ours = [kind for kind in thing.__mro__ if kind.__module__.startswith("pyramid_widget")]
    shown = [k for k in ours if k is thing or k.__name__ not in (*pw.__all__, "Transport")]
    methods = [m for kind in shown for m in node_of(kind).body if isinstance(m, ast.FunctionDef)]
    makers = [m for m in methods if m.name in ("__init__", "__new__") and name in MADE_BY_USERS]
    lines = describe(f"**`{call(name, makers[0]) if makers else name}`**", node)
    public = {m.name: m for m in methods[::-1] if m.name[0] != "_" and ast.get_docstring(m)}
    for member, method in reversed(public.items()):
        lines += describe(f"`{call(member, method)}`", method, "  ")
    return lines


def reference():
    lines = ["# API reference", "", INTRODUCTION]
    for title, package in SECTIONS.items():
        lines += ["", f"## {title}", ""]
        for name in sorted({*package.__all__} - {"strategies"}):
            lines += entry(name, getattr(package, name))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
