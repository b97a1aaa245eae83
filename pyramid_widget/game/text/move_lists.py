"""Reading a line of moves, as people and other programs write one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import pairwise

from ..errors import InvalidMoveError
from ..moves import Move, MoveLike, removal
from ..size import FULL, Size
from .sources import text_of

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
_BREAK = re.compile(r"[,;\r\n]|\.\s|->|→")


def read_line(moves: MovesLike, size: Size = FULL) -> list[Move]:
    """Read one move or many: a list, a file, or text with commas, step numbers or line breaks."""
    if isinstance(moves, Move):
        return [moves]
    if isinstance(moves, str | bytes | os.PathLike):
        text = text_of(moves, MAX_BYTES, "a list of moves", InvalidMoveError)
        moves = _pieces(text) or [text]
    elif not isinstance(moves, Iterable):
        return [Move(moves)]
    line: list[Move] = []
    for move in map(Move, moves):
        # A comma or a list may part the cards of a pair, which cannot go singly.
        if line and _is_half(line[-1], size) and _is_half(move, size):
            move = removal(*line.pop().cards, *move.cards)
        line.append(move)
    return line


def _is_half(move: Move, size: Size) -> bool:
    return move.kind == "remove" and len(move.cards) == 1 and move.cards[0].rank != size.ranks


def _pieces(text: str) -> list[str]:
    parts = _STEP.split(_ASIDE.sub("", text))
    for step, following in pairwise(map(int, parts[1::2])):
        if following != step + 1:
            raise InvalidMoveError(f"step {following} comes after step {step}: check the numbering")
    pieces = [piece for part in parts[::2] for piece in _BREAK.split(part)]
    pieces = [piece for piece in pieces if re.search(r"[^\s\"'\[\]\ufeff\x1a]", piece)]
    if len(pieces) > MAX_MOVES:
        raise InvalidMoveError(f"this is over the limit of {MAX_MOVES:,} moves")
    return pieces
