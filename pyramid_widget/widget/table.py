"""What the browser is told about a game. ``js/src/protocol.ts`` has the same shapes."""

from __future__ import annotations

from dataclasses import asdict
from functools import cache
from typing import Any

from ..game import (
    PRESETS,
    Card,
    Game,
    Move,
    Rules,
    View,
    progress,
    pyramid_of,
    rules_source,
    scene_of,
)
from .words import OFFERED, how_to_play

#: How many of the latest moves the browser can list.
_LISTED = 150
_PRESETS = [
    {"name": name, "title": title, "line": line, "rules": asdict(PRESETS[name])}
    for name, (title, line) in OFFERED.items()
]


def playable(view: View) -> list[Card]:
    """The cards that a click may select."""
    return [*pyramid_of(view).half_covered(), *view.exposed] if view.legal_moves else []


def describe_move(move: Move) -> dict[str, Any]:
    """A move as a structure."""
    return {"kind": move.kind, "cards": move.cards}


def describe_position(view: View) -> dict[str, Any]:
    """The cards on the table, and where they lie."""
    size, slots, spots = scene_of(view)
    return {
        "size": size,
        "piles": [
            {"name": slot.name, "area": slot.area, "at": slot.at, "size": slot.size}
            for slot in slots
        ],
        "spots": spots,
        "covers": {spot.card: view.covering(spot.card) for spot in spots if spot.shows},
        "pass": view.pass_number,
        "score": view.score,
        "left": view.cards_left,
    }


@cache
def _describe_rules(rules: Rules) -> dict[str, Any]:
    title, _ = OFFERED.get(str(rules), ("Custom", ""))
    return {"rules": asdict(rules), "title": title, "help": how_to_play(rules), "presets": _PRESETS}


def describe_game(game: Game) -> dict[str, Any]:
    """The game but for its cards. Only the seed says more than the view does."""
    view, history = game.view, game.history
    return _describe_rules(view.rules) | {
        "status": view.status,
        "legal": list(map(describe_move, view.legal_moves)),
        "playable": playable(view),
        "played": len(history),
        "recent": list(map(describe_move, history[-_LISTED:])),
        # Only a count: the moves that were undone name cards that are unseen again.
        "future": progress(game)[2],
        "seed": None if game.seed is None else str(game.seed),
        "winnableOnly": view.winnable_only,
        "assisted": game.assisted,
        "resume": _resume_line(game),
    }


def _resume_line(game: Game) -> str:
    """Python that restores a game. A typed deal never reaches the browser: only its moves do."""
    steps = []
    if game.seed is not None:
        maker = "winnable_game" if game.winnable_only else "Game"
        made = f"pw.{maker}(seed={game.seed!r}, rules={rules_source(game.rules)})"
        steps += ["import pyramid_widget as pw", f"game = {made}"]
    steps += [f'game.play("{history}")'] if (history := game.history) else []
    steps += ["game.assisted = True"] * game.assisted
    return "; ".join([*steps, "pw.PyramidWidget(game)"])
