"""The errors that bad moves, deals and files raise. All are ``ValueError``s."""

import inspect
import warnings


class IllegalMoveError(ValueError):
    """The move can be read, but the rules forbid it here. The message names the rule."""


class InvalidMoveError(ValueError):
    """The text is not a card or a move at all."""


class InvalidDealError(ValueError):
    """A typed deal or position is wrong. The message lists every problem."""


class InvalidSaveError(ValueError):
    """A saved game, game code or result file cannot be opened. The message says where."""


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
