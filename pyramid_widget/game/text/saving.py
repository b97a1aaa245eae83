"""Saved games and game codes. ``docs/formats.md`` specifies both."""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from ..cards import DECK, INVISIBLE
from ..errors import IllegalMoveError, InvalidSaveError, quote
from ..layout import Layout
from ..moves import Move
from ..refusals import why_not
from ..rules import Rules
from ..shuffle import Seed, as_seed, first_state, shuffled
from ..view import advance, opening
from .files import PathLike, decode, write_atomically
from .positions import pyramid_text, read_position
from .typed_deals import read_deal

FORMAT = "pyramid-widget game"
VERSION = 1
_MAX_BYTES = 50_000_000
_DEFAULTS: dict[str, Any] = {"seed": None, "undone": [], "seen": 0, "winnable_only": False}
_FIELDS = {"format", "version", "rules", "deal", "position", "moves", *_DEFAULTS}


class Record(NamedTuple):
    """Everything that makes a game."""

    rules: Rules
    seed: Seed | None
    layout: Layout
    moves: tuple[Move, ...] = ()
    #: What redo would play, in order.
    undone: tuple[Move, ...] = ()
    #: How many stock cards the player has ever seen, undos notwithstanding.
    seen: int = 0
    winnable_only: bool = False


def to_document(record: Record) -> dict[str, Any]:
    """The record as JSON's types."""
    layout, seed = record.layout, record.seed
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION, "rules": asdict(record.rules)}
    # Other JSON readers round big integers, and an integer's text is the same seed.
    document["seed"] = str(seed) if isinstance(seed, int) and abs(seed) >= 2**53 else seed
    if deal := layout.deal():
        document["deal"] = " ".join(deal)
    else:
        document["position"] = {
            "pyramid": pyramid_text(layout.pyramid),
            "waste": " ".join(layout.waste),
            "stock": " ".join(layout.stock),
            "pass_number": layout.pass_number,
        }
    return document | {
        "moves": [str(move) for move in record.moves],
        "undone": [str(move) for move in record.undone],
        "seen": record.seen,
        "winnable_only": record.winnable_only,
    }


@contextmanager
def _blame(source: str, where: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise InvalidSaveError(f"{source}, {where}: {error}") from None


def _field(document: dict[str, Any], name: str, kind: type, described: str) -> Any:
    if name not in document:
        raise ValueError(f'"{name}" is missing')
    if type(document[name]) is not kind:
        raise ValueError(f'"{name}" should be {described}, not {quote(document[name])}')
    return document[name]


def from_document(document: object, source: str) -> Record:
    """Check every field, and replay the moves through the rules."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InvalidSaveError(f'{source} is not a saved game: it lacks "format": "{FORMAT}"')
    document = _DEFAULTS | document
    with _blame(source, "at the top level"):
        version = _field(document, "version", int, "a whole number")
        if version > VERSION:
            raise _newer(version)
        if version < 1:
            raise ValueError(f"there is no format version {version}")
        if unknown := document.keys() - _FIELDS:
            raise ValueError(f"{quote(min(unknown))} is not a field of a saved game")
        options = _field(document, "rules", dict, "an object")
        lines = {name: _field(document, name, list, "a list") for name in ("moves", "undone")}
        seen = _field(document, "seen", int, "a whole number")
        winnable_only = _field(document, "winnable_only", bool, "true or false")
    with _blame(source, 'in "rules"'):
        rules = Rules(**options)
        if missing := asdict(rules).keys() - options.keys():
            raise ValueError(f'"{min(missing)}" is missing')
    with _blame(source, 'in "seed"'):
        seed = None if document["seed"] is None else as_seed(document["seed"])
    with _blame(source, 'in "position"' if "position" in document else 'in "deal"'):
        layout = _layout(document, seed, rules)
    with _blame(source, 'in "seen"'):
        if not 0 <= seen <= len(layout.stock):
            raise ValueError(f"{seen} is not between 0 and {len(layout.stock)}")
    view = opening(layout, rules)
    for name, line in lines.items():
        for number, text in enumerate(line, 1):
            with _blame(source, f'in "{name}", move {number} ({quote(text)})'):
                if (move := Move(text)) not in view.legal_moves:
                    raise IllegalMoveError(why_not(view, move))
            view = advance(view, move, layout.stock)
    moves, undone = (tuple(map(Move, line)) for line in lines.values())
    return Record(rules, seed, layout, moves, undone, seen, winnable_only)


def _newer(version: int) -> InvalidSaveError:
    return InvalidSaveError(
        f"format version {version} is newer than this pyramid-widget, which reads up to "
        f"{VERSION}: upgrade pyramid-widget to open it"
    )


def _layout(document: dict[str, Any], seed: Seed | None, rules: Rules) -> Layout:
    if "position" in document:
        if seed is not None or "deal" in document:
            raise ValueError("a game with a position has no seed and no deal")
        position = _field(document, "position", dict, "an object")
        pyramid, waste, stock = (
            _field(position, name, str, "text") for name in ("pyramid", "waste", "stock")
        )
        pass_number = _field(position, "pass_number", int, "a whole number")
        return read_position(pyramid, waste, stock, pass_number, rules)
    if seed is None:
        return Layout.of_deal(read_deal(_field(document, "deal", str, "text")))
    cards = shuffled(DECK, first_state(seed))
    if "deal" in document and read_deal(_field(document, "deal", str, "text")) != cards:
        raise ValueError(f"this is not the deal of seed {quote(seed)}; one of them was edited")
    return Layout.of_deal(cards)


def write(record: Record, path: PathLike) -> None:
    """Save as JSON with a field a line."""
    fields = (f'  "{name}": {json.dumps(value)}' for name, value in to_document(record).items())
    write_atomically(path, "{\n" + ",\n".join(fields) + "\n}\n")


def read(path: PathLike) -> Record:
    """Open a saved game."""
    path = Path(path).expanduser()
    with path.open("rb") as file:
        return from_document(_parse(file.read(_MAX_BYTES), path.name), path.name)


def _parse(data: bytes, source: str) -> object:
    try:
        return json.loads(decode(data))
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise InvalidSaveError(f"{source} is empty") from None
        raise InvalidSaveError(
            f"{source} is cut short or is not JSON: {error.msg.removesuffix(' at')} "
            f"at line {error.lineno}, column {error.colno}"
        ) from None
    except (RecursionError, ValueError):
        raise InvalidSaveError(f"{source} is not a saved game") from None


def to_code(record: Record) -> str:
    """Compressed JSON in base 32: no character that a chat program would restyle."""
    document = to_document(record)
    del document["format"], document["version"]
    if record.seed is not None:
        del document["deal"]
    kept = {k: v for k, v in document.items() if k not in _DEFAULTS or v != _DEFAULTS[k]}
    packed = zlib.compress(json.dumps(kept, separators=(",", ":")).encode(), 9)
    return f"pyramid{VERSION}x" + base64.b32encode(packed).decode().rstrip("=").lower()


def from_code(code: str) -> Record:
    """Find a code in a message, even if it was wrapped over lines or its case was changed."""
    text = re.sub(r"\s", "", code.translate(INVISIBLE)) if isinstance(code, str) else ""
    match = re.search(r"pyramid([0-9]{1,6})x([a-z2-7]*)", text, re.IGNORECASE | re.ASCII)
    if not match:
        raise InvalidSaveError(f"{quote(code)} is not a game code: those begin with 'pyramid1x'")
    if int(match[1]) > VERSION:
        raise _newer(int(match[1]))
    # Words after the code run into it, but the compressed stream knows where it ends.
    body = match[2].upper() + "A" * (-len(match[2]) % 8)
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(base64.b32decode(body), _MAX_BYTES)
    except zlib.error:
        data = b""
    if not data or not stream.eof:
        raise InvalidSaveError("the game code is cut short or mistyped: copy all of it again")
    document = _parse(data, "the game code")
    if isinstance(document, dict):
        document |= {"format": FORMAT, "version": int(match[1])}
    return from_document(document, "the game code")
