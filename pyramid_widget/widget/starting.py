"""The game that a board opens on, and those that it deals."""

from __future__ import annotations

import secrets
from datetime import datetime, timezone
from typing import Any

from ..coach import quick_winnable, winnable_game
from ..game import PRESETS, Game, Rules, Seed, as_rules
from .journal import Shelf


def fresh_game(rules: Rules, winnable_only: bool, difficulty: str | None) -> Game:
    """A new deal, with a seed that is short enough to read aloud."""
    seed: Seed = 100_000 + secrets.randbelow(900_000)
    return quick_winnable(rules, seed, difficulty) if winnable_only else Game(seed, rules=rules)


def todays_game(rules: Rules) -> Game:
    """The winnable deal that everyone gets on this day, by the clock at Greenwich.

    Each preset has its own, since one game would show the stock of another.
    """
    name = str(rules) if str(rules) in PRESETS else "other"
    return winnable_game(rules, f"{datetime.now(timezone.utc).date()}-{name}")


def last_game(shelf: Shelf) -> tuple[Game | None, str | None]:
    """The journal's latest game, if it has one, or else why that cannot be opened."""
    name = shelf.latest()
    try:
        return shelf.load(name)[0] if name else None, None
    except (OSError, ValueError) as error:
        return None, f"The last game cannot be opened, so this is a new one. {error}"


def opening_game(
    shelf: Shelf | None, rules: Rules | str | None, switches: dict[str, Any]
) -> tuple[Game, dict[str, Any], str | None]:
    """For a board that was given no deal: its game, its switches, and any complaint."""
    last, complaint = last_game(shelf) if shelf else (None, None)
    rules = as_rules(rules or (last.rules if last else "classic"))
    if last and last.status == "playing" and last.rules == rules:
        return last, switches, None
    if switches.get("difficulty"):
        switches = {"winnable_only": True} | switches
    if shelf and not last:
        switches = {"winnable_only": True, "difficulty": "easy"} | switches  # for a newcomer
    game = fresh_game(rules, switches.get("winnable_only", False), switches.get("difficulty"))
    return game, switches, complaint
