"""Saved games, and game codes, which hold a save in one line. ``docs/formats.md`` has both."""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..common.files import PathLike, write_atomically
from ..common.messages import quote
from ..common.seeds import Seed, as_seed, first_state, shuffled
from .areas import Layout, Past, Talon
from .cards import INVISIBLE
from .errors import InvalidSaveError
from .moves import Move
from .rules import FULL, Rules, is_basic
from .text.deals import read_deal
from .text.move_lists import MAX_BYTES, MAX_MOVES
from .text.positions import pyramid_text, read_cards, read_position
from .text.scanning import text_of
from .timeline import Timeline
from .view import opening

FORMAT = "pyramid-widget game"
VERSION = 3
DEFAULTS: dict[str, Any] = {"seed": None, "undone": [], "seen": 0, "winnable_only": False}
_OTHER_FORMATS = re.compile(r"\.(png|jpe?g|gif|svg|pdf|html?|csv|xlsx?|ipynb|py|pkl|pickle|zip)")
_FIELDS = {"format", "version", "rules", "deal", "position", "moves", *DEFAULTS}
#: The options that each version holds. One that is added later needs a version of its own.
_OPTIONS = {
    1: ("passes", "stock_face_up", "overlap", "goal"),
    2: ("passes", "stock_face_up", "overlap", "goal", "stock", "store"),
    3: ("passes", "stock_face_up", "overlap", "goal", "stock", "store", "rows", "ranks", "suits"),
}


def to_document(timeline: Timeline) -> dict[str, Any]:
    """The game as JSON's types, in the oldest version that can hold it."""
    layout, seed, start = timeline.layout, timeline.seed, timeline.views[0]
    deal = layout.deal(start.rules.size)
    version = 1 if is_basic(start.rules) and (deal or not layout.past) else 2
    version = version if start.rules.size == FULL else 3
    rules = {name: getattr(start.rules, name) for name in _OPTIONS[version]}
    document: dict[str, Any] = {"format": FORMAT, "version": version, "rules": rules}
    # Other JSON readers round big integers, and an integer's text is the same seed.
    document["seed"] = str(seed) if isinstance(seed, int) and abs(seed) >= 2**53 else seed
    document |= {"deal": " ".join(deal)} if deal else {"position": _position(layout, version)}
    return document | {
        "moves": [str(move) for move in timeline.line[: timeline.at]],
        "undone": [str(move) for move in timeline.line[timeline.at :]],
        "seen": len(layout.stock) - timeline.fewest_unseen,
        "winnable_only": start.winnable_only,
    }


def _position(layout: Layout, version: int) -> dict[str, Any]:
    piles = [" ".join(pile) for pile in layout.piles]
    position: dict[str, Any] = {"pyramid": pyramid_text(layout.pyramid)}
    if version == 1:
        position["waste"] = "".join(piles)
    else:
        position |= {"piles": piles, "stored": str(layout.stored or "")}
    position |= {"stock": " ".join(layout.stock), "pass_number": layout.pass_number}
    if past := layout.past:
        position["score"] = past.score
        position |= {"discard": " ".join(past.discard), "turned": " ".join(past.turned)}
    return position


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


def check_version(version: int) -> None:
    """Refuse a version that this release cannot read."""
    if version > VERSION:
        raise InvalidSaveError(
            f"format version {version} is newer than this pyramid-widget, which reads up to "
            f"{VERSION}: upgrade pyramid-widget to open it"
        )
    if version < 1:
        raise InvalidSaveError(f"there is no format version {version}")


def check_length(document: object, source: str) -> None:
    """Refuse a file or a code that holds too many moves."""
    lines = map(document.get, ("moves", "undone")) if isinstance(document, dict) else ()
    moves = sum(len(line) for line in lines if isinstance(line, list))
    if moves > MAX_MOVES:
        raise InvalidSaveError(f"{source} has {moves:,} moves, over the limit of {MAX_MOVES:,}")


def from_document(document: object, source: str) -> Timeline:
    """Check every field, and replay the moves through the rules."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InvalidSaveError(f'{source} is not a saved game: it lacks "format": "{FORMAT}"')
    document = DEFAULTS | document
    with _blame(source, "at the top level"):
        version = _field(document, "version", int, "a whole number")
        check_version(version)
        if unknown := document.keys() - _FIELDS:
            raise ValueError(f"{quote(min(unknown))} is not a field of a saved game")
        options = _field(document, "rules", dict, "an object")
        lines = {name: _field(document, name, list, "a list") for name in ("moves", "undone")}
        seen = _field(document, "seen", int, "a whole number")
        winnable_only = _field(document, "winnable_only", bool, "true or false")
    with _blame(source, 'in "rules"'):
        rules = Rules(**options)
        if missing := {*_OPTIONS[version]} - options.keys():
            raise ValueError(f'"{min(missing)}" is missing')
    with _blame(source, 'in "seed"'):
        seed = None if document["seed"] is None else as_seed(document["seed"])
    with _blame(source, 'in "position"' if "position" in document else 'in "deal"'):
        layout = _layout(document, seed, rules)
    with _blame(source, 'in "seen"'):
        if not 0 <= seen <= len(layout.stock):
            raise ValueError(f"{seen} is not between 0 and {len(layout.stock)}")
    timeline = Timeline.of(layout, rules, seed, winnable_only)
    for name, line in lines.items():
        for number, text in enumerate(line, 1):
            try:
                timeline.play([Move(text)])
            except ValueError as error:
                where = f'in "{name}", move {number} ({quote(text)})'
                raise InvalidSaveError(f"{source}, {where}: {error}") from None
    timeline.at -= len(lines["undone"])
    glimpsed = len(layout.stock) - seen < timeline.fewest_unseen
    timeline.fewest_unseen = min(timeline.fewest_unseen, len(layout.stock) - seen)
    timeline.assisted = bool(timeline.line or glimpsed)
    return timeline


def _layout(document: dict[str, Any], seed: Seed | None, rules: Rules) -> Layout:
    if "position" in document:
        if seed is not None or "deal" in document:
            raise ValueError("a game with a position has no seed and no deal")
        return _read_position(_field(document, "position", dict, "an object"), document, rules)
    size = rules.size
    if seed is None:
        return Layout.of_deal(read_deal(_field(document, "deal", str, "text"), size), size)
    cards = shuffled(size.deck, first_state(seed))
    if "deal" in document and read_deal(_field(document, "deal", str, "text"), size) != cards:
        raise ValueError(f"this is not the deal of seed {quote(seed)}; one of them was edited")
    return Layout.of_deal(cards, size)


def _read_position(position: dict[str, Any], document: dict[str, Any], rules: Rules) -> Layout:
    def text(name: str) -> Any:
        return _field(position, name, str, "text")

    outside = {"stock": text("stock")}
    if document["version"] == 1:
        outside["waste"] = text("waste")
    else:
        outside |= {"piles": _field(position, "piles", list, "a list"), "stored": text("stored")}
    pass_number = _field(position, "pass_number", int, "a whole number")
    if "score" not in position:
        return read_position(text("pyramid"), rules, pass_number, **outside)
    layout = read_position(text("pyramid"), rules, pass_number, **outside, may_be_won=True)
    score = _field(position, "score", int, "a whole number")
    past = Past(score, read_cards(text("discard")), read_cards(text("turned")))
    if sorted(past.discard) != sorted(opening(layout, rules).discard):
        raise ValueError('"discard" is not the cards that are missing from the table')
    return layout._replace(past=past)


def write(document: dict[str, Any], path: PathLike) -> None:
    """Save as JSON with a field a line, unless the file is, or is named as, another kind."""
    check_length(document, "the game")
    target = Path(path).expanduser()
    if target.is_file() and target.stat().st_size and not _is_a_save(target):
        raise FileExistsError(
            f"{target.name} is not a saved game, so it is left as it is: choose another name"
        )
    if _OTHER_FORMATS.fullmatch(target.suffix.lower()):
        raise ValueError(
            f"a saved game is JSON, so call it {target.stem}.json, not {target.name}. "
            "For a picture, use game.picture().save('name.svg')"
        )
    fields = (f'  "{name}": {json.dumps(value)}' for name, value in document.items())
    write_atomically(path, "{\n" + ",\n".join(fields) + "\n}\n")


def _is_a_save(path: Path) -> bool:
    """Whether a file is a save of any version, even one that is cut short."""
    text = ""
    with suppress(InvalidSaveError):
        text = text_of(path, MAX_BYTES, "a saved game", InvalidSaveError)
        document = parse(text, path.name)
        return isinstance(document, dict) and document.get("format") == FORMAT
    return bool(re.match(rf'\s*{{\s*"format": "{FORMAT}"', text))


def read(path: PathLike) -> Timeline:
    """Open a saved game, or a file that holds a game's code."""
    path = Path(path)
    text = text_of(path, MAX_BYTES, "a saved game", InvalidSaveError)
    if not text.lstrip().startswith("{") and re.search(r"(?i)pyramid\d+x", text):
        return from_code(text)
    return from_document(parse(text, path.name), path.name)


def parse(text: str, source: str) -> object:
    """JSON from a file or a code, within the limit on moves."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise InvalidSaveError(f"{source} is empty") from None
        raise InvalidSaveError(
            f"{source} is cut short or is not JSON: {error.msg.removesuffix(' at')} "
            f"at line {error.lineno}, column {error.colno}"
        ) from None
    except (RecursionError, ValueError):
        raise InvalidSaveError(f"{source} is not a saved game") from None
    check_length(document, source)
    return document


def upgraded_view(slots: dict[str, Any]) -> dict[str, Any]:
    """A pickled view's slots. The first release kept the waste and the stock as one sequence."""
    if "_known" in slots:
        known, cursor = slots.pop("_known"), slots.pop("_cursor")
        rules, unseen, pass_number = map(slots.pop, ("_rules", "_unseen", "_pass"))
        slots["_talon"] = Talon(rules, (known[:cursor],), known[cursor:], unseen, None, pass_number)
    return slots


_SOURCE = "the game code"


def to_code(document: dict[str, Any]) -> str:
    """The code of a save, without what can be worked out again."""
    check_length(document, "the game")
    implied = {"format", "version"} if document["seed"] is None else {"format", "version", "deal"}
    implied |= {name for name, default in DEFAULTS.items() if document[name] == default}
    kept = {name: value for name, value in document.items() if name not in implied}
    packed = zlib.compress(json.dumps(kept, separators=(",", ":")).encode(), 9)
    return f"pyramid{document['version']}x" + base64.b32encode(packed).decode().rstrip("=").lower()


def from_code(code: str) -> Timeline:
    """Find a code in a message, even if it was wrapped, quoted or had its case changed."""
    text = (
        text_of(code, MAX_BYTES, "a game code", InvalidSaveError) if isinstance(code, str) else ""
    )
    text = re.sub(r"[\s>|=\xad-]", "", text.translate(INVISIBLE))
    match = re.search(r"pyramid([0-9]{1,6})x([a-z2-7]*)", text, re.IGNORECASE | re.ASCII)
    if not match:
        raise InvalidSaveError(f"{quote(code)} is not a game code: those begin like 'pyramid1x'")
    check_version(int(match[1]))
    # Words after the code run into it, but the compressed stream knows where it ends.
    body = match[2].upper() + "A" * (-len(match[2]) % 8)
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(base64.b32decode(body), MAX_BYTES + 1)
    except zlib.error:
        data = b""
    if len(data) <= MAX_BYTES and not (data and stream.eof):
        raise InvalidSaveError("the game code is cut short or mistyped: copy all of it again")
    document = parse(text_of(data, MAX_BYTES, "a game, once unpacked", InvalidSaveError), _SOURCE)
    if isinstance(document, dict):
        document |= {"format": FORMAT, "version": int(match[1])}
    return from_document(document, _SOURCE)
