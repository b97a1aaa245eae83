"""Reading a line of moves, as people and other programs write one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import pairwise

from ..errors import InvalidMoveError
from ..moves import Move, MoveLike, as_move, not_a_count, read_move, removal
from ..rules import FULL, Size
from .scanning import text_of, unquoted

#: The most moves that a save or a typed line may hold. A real game has under 200.
MAX_MOVES = 100_000
#: The most bytes in a save or a typed line.
MAX_BYTES = 5_000_000

MovesLike = MoveLike | Iterable[MoveLike] | os.PathLike[str]

_STEP = re.compile(
    r"(?:^|(?<=[\s,;]))(?:(?:step|move) ?)?(\d{1,6})(?:[.):]|(?=\t)"
    r"|(?=[ ,;]+(?!of |hearts?\b|clubs?\b|spades?\b|diamonds?\b)(?:[a-z]{4}|\w\w?[cdhs]\b)))",
    re.IGNORECASE | re.MULTILINE,
)
#: A comment, or the list of places that one solver prints after a removal.
_ASIDE = re.compile(r"(?:^|[ \t])#(?!\d).*|\(\[[\d, ]*\]\)", re.MULTILINE)
_BULLET = re.compile(r"(?m)^[ \t]*[-*+•·◦‣▪–—][ \t]+(?:\[[ xX]\])?")
_BREAK = re.compile(r"[,;•\r\n]|\.\s|->|→")


def read_line(moves: MovesLike, size: Size = FULL) -> list[Move]:
    """Read one move or many: a list, a file, or text with commas, step numbers or line breaks."""
    if isinstance(moves, Move):
        return [moves]
    if isinstance(moves, str | bytes | os.PathLike):
        text = text_of(moves, MAX_BYTES, "a list of moves", InvalidMoveError)
        moves = _pieces(text) or [text]
    elif not isinstance(moves, Iterable):
        return [as_move(moves, size)]
    line: list[Move] = []
    for given in moves:
        move = as_move(given, size)
        # A comma or a list may part the cards of a pair, which cannot go singly.
        if line and _is_half(line[-1], size) and _is_half(move, size):
            move = removal(*line.pop().cards, *move.cards)
        line.append(move)
    return line


def _is_half(move: Move, size: Size) -> bool:
    return move.kind == "remove" and len(move.cards) == 1 and move.cards[0].rank != size.ranks


def _pieces(text: str) -> list[str]:
    text = _BULLET.sub("", _ASIDE.sub("", unquoted(text)))
    steps = list(_STEP.finditer(text))
    parts = [
        [piece for piece in _BREAK.split(part) if re.search(r"[^\s\"'`\[\]\ufeff\x1a]", piece)]
        for part in _STEP.split(text)[::2]
    ]
    if sum(map(len, parts)) > MAX_MOVES:
        raise InvalidMoveError(f"this is over the limit of {MAX_MOVES:,} moves")
    _check_for_counts(text, steps, parts)
    for step, following in pairwise(int(step[1]) for step in steps):
        if following != step + 1:
            raise InvalidMoveError(f"step {following} comes after step {step}: check the numbering")
    return [piece for part in parts for piece in part]


def _check_for_counts(text: str, steps: list[re.Match[str]], parts: list[list[str]]) -> None:
    """Refuse a number beside a draw, unless it plainly numbers a step and is not a count.

    ``parts`` are the moves before the first number, and then those after each.
    """
    numbered = len(steps) > 1 and not parts[0]
    for step, (before, after) in zip(steps, pairwise(parts), strict=True):
        lead = text[max(step.start() - 100, 0) : step.start()].rstrip(" \t")
        if step[1] == "1" or not step[0][0].isdigit():
            continue
        if before and _is_turn(before[-1]) and lead.endswith(before[-1].rstrip()):
            trail = text[step.end() : step.end() + 9].lstrip(" ")
            if not (numbered and after) or trail[:1] in ",;\r\n":
                raise not_a_count(f"{before[-1].strip()} {step[1]}")
        bare = step[0].isdigit() and text[step.end()] == " "
        if bare and after and _is_turn(after[0]) and (not numbered or after[1:]):
            raise not_a_count(f"{step[1]} {after[0].strip()}")


def _is_turn(text: str) -> bool:
    return read_move(text.strip().removesuffix("s"))[0] in ("draw", "redeal")
