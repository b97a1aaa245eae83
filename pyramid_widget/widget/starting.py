"""The game that a board opens on, and those that it deals."""

from __future__ import annotations

import secrets
from datetime import datetime, timezone

from ..game import Game, Rules, Seed
from ..solver import first_winnable, winnable_game
from .journal import Shelf


def fresh_game(rules: Rules, winnable_only: bool) -> Game:
    """A new deal, with a seed that is short enough to read aloud."""
    seed: Seed = 100_000 + secrets.randbelow(900_000)
    if not winnable_only:
        return Game(seed, rules=rules)
    # Any winnable deal will do, so skip those that would keep a click waiting.
    return first_winnable(rules, seed, max_nodes=1500)


def todays_game(rules: Rules) -> Game:
    """The winnable deal that everyone gets on this day, by the clock at Greenwich."""
    return winnable_game(rules, datetime.now(timezone.utc).date().isoformat())


def last_game(shelf: Shelf) -> tuple[Game | None, str | None]:
    """The journal's latest game, if it has one, or else why that cannot be opened."""
    name = shelf.latest()
    try:
        return shelf.load(name)[0] if name else None, None
    except (OSError, ValueError) as error:
        return None, f"The last game cannot be opened, so this is a new one. {error}"
