"""One game's row in a journal."""

from __future__ import annotations

import re
import secrets
import zlib
from typing import Any, NamedTuple

from ..common.seeds import Seed
from ..game import Game
from ..game.tracking import progress

#: The names that a journal gives its saves: now, and in the journal's first version.
OUR_NAME = re.compile(r"game-(\d{6,9})-[0-9a-f]{8}\.json")
FIRST_VERSION_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{6}-([0-9a-f]{8})-[0-9a-f]{6}\.json")
#: A pyramid with fewer cards than this turns up in more than one deal.
_TELLING_CARDS = 15


class Entry(NamedTuple):
    """One game. ``docs/journal.md`` describes the fields."""

    name: str
    played: float
    seed: Seed | None
    rules: str
    status: str
    score: int
    assisted: bool
    moves: int
    cards_left: int
    seconds: float
    winnable_only: bool
    # The rest are the journal's own, and are left out of its table.
    size: int = 0
    deal: str = ""
    place: int = 0
    version: str = ""
    seen: int = 0
    helped: bool = False
    running: bool = False
    timed: bool = True
    difficulty: str | None = None
    sitting: str = ""

    @property
    def order(self) -> tuple[int, float, str]:
        """What games sort by. The time only parts those that came with no place."""
        return self.place, self.played, self.name

    @property
    def in_play(self) -> bool:
        """Whether it has been begun and not finished."""
        return self.status == "playing" and self.moves > 0

    def gives_away(self, other: Entry | None) -> bool:
        """Whether this try at a deal tells its player more than another try has shown so far."""
        seen, moves = (other.seen, other.moves) if other else (0, 0)
        return self.helped or self.status != "playing" or self.seen > seen or self.moves > moves


#: The fields that ``Journal.to_frame`` shows.
COLUMNS = Entry._fields[: Entry._fields.index("size")]
_TYPES = (
    *(str, float, Seed | None, str, str, int, bool, int, int, float, bool),
    *(int, str, int, str, int, bool, bool, bool, str | None, str),
)


def checked(row: Any) -> Entry | None:
    """The entry that a file gives as a list or by field, unless that is damaged."""
    try:
        entry = Entry(**row) if isinstance(row, dict) else Entry(*row)
    except TypeError:
        return None
    sound = (
        all(map(isinstance, entry, _TYPES))
        and entry.status in ("playing", "won", "lost")
        and 0 <= entry.played < 1e10
        and 0 <= entry.seconds < 1e9
    )
    return entry if sound else None


def new_name(place: int) -> str:
    """A new game's identity. Its number keeps the order roughly, should all notes be lost."""
    return f"game-{place:06}-{secrets.token_hex(4)}.json"


def deal_mark(game: Game) -> str:
    """What all tries at one deal share, under any rules."""
    opening = progress(game).opening
    cards: object = opening.pyramid
    if sum(card is not None for row in opening.pyramid for card in row) < _TELLING_CARDS:
        cards = cards, game.deal or (opening.piles, opening.unseen)
    return f"{zlib.crc32(repr(cards).encode()):08x}"


def entry_of(game: Game, name: str, played: float, **more: Any) -> Entry:
    """A game's row. A result stands, wherever in its line the player is looking."""
    now = progress(game)
    view = game.view if now.end.legal_moves else now.end
    entry = Entry(
        *(name, played, game.seed, str(view.rules), view.status, view.score, game.assisted),
        *(now.played + now.undone, view.cards_left, 0.0, view.winnable_only),
    )
    return entry._replace(seen=now.seen, helped=now.helped)._replace(**more)
