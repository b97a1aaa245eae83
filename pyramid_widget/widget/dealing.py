"""The game that a board opens on, and those that it deals."""

from __future__ import annotations

import secrets
from datetime import datetime, timezone
from typing import Any

from ..coach import quick_winnable, winnable_game
from ..common.seeds import Seed
from ..game import PRESETS, Game, Rules, as_rules
from ..game.tracking import difficulty_of
from ..journal import Recorder


def fresh_game(rules: Rules, winnable_only: bool, difficulty: str | None) -> tuple[Game, str]:
    """A new deal with a seed short enough to read aloud, and a remark if it is not as asked."""
    seed: Seed = 100_000 + secrets.randbelow(900_000)
    if not winnable_only:
        return Game(seed, rules=rules), ""
    game = quick_winnable(rules, seed, difficulty)
    if not game.winnable_only:
        return game, "No deal that can be won turned up under these rules. This one is random."
    if not difficulty or difficulty_of(game) == difficulty:
        return game, ""
    nearest = f"is {difficulty_of(game)}" if difficulty_of(game) else "can be won"
    return game, f"No {difficulty} deal turned up under these rules. This one {nearest}."


def todays_game(rules: Rules) -> Game:
    """The winnable deal that everyone gets on this day, by the clock at Greenwich.

    Each preset has its own, since one game would show the stock of another.
    """
    name = str(rules) if str(rules) in PRESETS else "other"
    return winnable_game(rules, f"{datetime.now(timezone.utc).date()}-{name}")


def opening_game(
    recorder: Recorder, rules: Rules | str | None, switches: dict[str, Any]
) -> tuple[Game, dict[str, Any], str]:
    """For a board that was given no deal: its game, its switches, and any remark."""
    try:
        last, complaint = recorder.game_in_hand(), ""
    except (OSError, ValueError) as error:
        last, complaint = None, f"The last game cannot be opened, so this is a new one. {error}"
    rules = as_rules(rules or (last.rules if last else "classic"))
    if last and last.status == "playing" and last.rules == rules:
        return last, switches, ""
    if switches.get("difficulty"):
        switches = {"winnable_only": True} | switches
    if recorder.folder and not last:
        switches = {"winnable_only": True, "difficulty": "easy"} | switches  # for a newcomer
    game, remark = fresh_game(
        rules, switches.get("winnable_only", False), switches.get("difficulty")
    )
    return game, switches, complaint or remark
