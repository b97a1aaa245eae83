"""Write docs/api.md from the docstrings: ``python -m tests.api_reference``."""

import ast
import inspect
import textwrap
from pathlib import Path

import pyramid_widget as pw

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


def node_of(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def call(name, function):
    """A signature without its types."""
    if any("property" in ast.unparse(mark) for mark in function.decorator_list):
        return name
    arguments = function.args
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    arguments.args = [each for each in arguments.args if each.arg not in ("self", "cls")]
    return f"{name}({ast.unparse(arguments)})"


def summary(node):
    return " ".join(ast.get_docstring(node).split("\n\n")[0].split()).replace("``", "`")


def entry(name, thing):
    node = node_of(thing)
    if isinstance(node, ast.FunctionDef):
        return [f"- **`{call(name, node)}`**: {summary(node)}"]
    ours = [kind for kind in thing.__mro__ if kind.__module__.startswith("pyramid_widget")]
    shown = [
        kind for kind in ours if kind is thing or kind.__name__ not in (*pw.__all__, "Transport")
    ]
    methods = [m for kind in shown for m in node_of(kind).body if isinstance(m, ast.FunctionDef)]
    made_by_users = name in (
        "Game",
        "Rules",
        "PyramidWidget",
        "Journal",
        "Exercise",
        "Card",
        "Move",
    )
    makers = [m for m in methods if m.name in ("__init__", "__new__") and made_by_users]
    lines = [f"- **`{call(name, makers[0]) if makers else name}`**: {summary(node)}"]
    if fields := ast.get_docstring(node).partition("Attributes:\n")[2].split("\n\n")[0]:
        for field in textwrap.dedent(fields).replace("\n    ", " ").splitlines():
            lines.append("  - `{}`: {}".format(*field.replace("``", "`").split(": ", 1)))
    public = {m.name: m for m in methods[::-1] if m.name[0] != "_" and ast.get_docstring(m)}
    return lines + [f"  - `{call(n, m)}`: {summary(m)}" for n, m in reversed(public.items())]


def reference():
    lines = ["# API reference", "", "Made from the docstrings, which say more: try `pw.Game?`."]
    for title, package in SECTIONS.items():
        lines += ["", f"## {title}", ""]
        for name in sorted({*package.__all__} - {"strategies"}):
            lines += entry(name, getattr(package, name))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
