"""What the browser is told about a game. ``js/src/protocol.ts`` has the same shapes."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..game import PRESETS, Game, View, progress, pyramid_of, rules_source

_PRESETS = {name: asdict(rules) for name, rules in PRESETS.items()}


def playable(view: View) -> list[str]:
    """The cards that a click may select."""
    return [*pyramid_of(view).half_covered(), *view.exposed] if view.status == "playing" else []


def describe_position(view: View) -> dict[str, Any]:
    """The cards on the table."""
    places = pyramid_of(view).places()
    return {
        "pyramid": list(places),
        "covers": {card: pyramid_of(view).covering(card) for card in places if card},
        "waste": list(view.waste),
        "stock": len(view.stock),
        "stockTop": view.stock[0] if view.rules.stock_face_up and view.stock else None,
        "discard": list(view.discard),
        "pass": view.pass_number,
        "score": view.score,
        "left": view.cards_left,
    }


def describe_game(game: Game) -> dict[str, Any]:
    """The position and its surroundings. Only the seed says more than the view does."""
    view = game.view
    return {
        "position": describe_position(view),
        "status": view.status,
        "legal": list(view.legal_moves),
        "playable": playable(view),
        "history": str(game.history),
        # Only a count: the moves that were undone name cards that are unseen again.
        "future": progress(game)[2],
        "rules": asdict(view.rules),
        "presets": _PRESETS,
        "seed": None if game.seed is None else str(game.seed),
        "winnableOnly": view.winnable_only,
        "source": _source(game),
    }


def _source(game: Game) -> str | None:
    """Python that deals this game again, if a seed does."""
    if game.seed is None:
        return None
    maker = "winnable_game" if game.winnable_only else "Game"
    return f"pw.{maker}(seed={game.seed!r}, rules={rules_source(game.rules)})"
