"""What every package needs to speak to the user: of a bad argument, a warning or a long job."""

from __future__ import annotations

import inspect
import operator
import sys
import warnings
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm.std import tqdm

#: The classes that keep MathJax from reading a user's two dollar signs as a formula.
NO_MATHS = "tex2jax_ignore mathjax_ignore"


def quote(value: object, limit: int = 40) -> str:
    """Show a user's value in a message, cut short if it is long."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def a_few(lines: Sequence[str], most: int = 10) -> list[str]:
    """The start of a long list, and how many more there are."""
    return [*lines[:most], f"and {len(lines) - most} more"] if lines[most:] else list(lines)


def html_lines(lines: Iterable[str]) -> str:
    """Lines of text for a notebook."""
    text = "<br>".join(map(escape, lines))
    return f'<div class="{NO_MATHS}" style="white-space:pre-wrap">{text}</div>'


def warn(message: str) -> None:
    """Warn at the user's own line, however deep in the package the cause was noticed."""
    package, level, frame = __name__.partition(".")[0], 1, inspect.currentframe()
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] == package:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)


def whole_number(name: str, value: object, least: int = 1, other: str = "") -> int:
    """Check an argument that counts something. ``other`` names what else it may be."""
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        number = operator.index(value)
        if number >= least:
            return number
    raise ValueError(f"{name} must be a whole number from {least} up{other}, not {quote(value)}")


def progress_bar(label: str, total: int, unit: str, shown: bool, leave: bool = False) -> tqdm[Any]:
    """A bar that appears once the job has taken a second, and stays afterwards with ``leave``."""
    from tqdm.std import tqdm

    if sys.platform == "emscripten":
        tqdm.monitor_interval = 0  # its monitor is a thread
    return tqdm(None, label, total, leave, sys.stdout, unit=f" {unit}", delay=1, disable=not shown)
