"""What every package needs to check a user's argument, and to speak to the user about it."""

from __future__ import annotations

import inspect
import operator
import warnings


def quote(value: object, limit: int = 40) -> str:
    """Show a user's value in a message, cut short if it is long."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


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
