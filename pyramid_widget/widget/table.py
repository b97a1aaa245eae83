"""What the page is told about a game. Only the seed says more than the player's view does."""

from __future__ import annotations

from dataclasses import asdict
from functools import cache
from typing import cast

from ..game import Card, Game, Move, Rules, View, rules_source
from ..game.parts import pyramid_of, scene_of
from ..game.tracking import progress
from . import protocol
from .rule_names import short_title
from .state import BoardState

#: How many of the latest moves the page can list.
_LISTED = 150


def playable(view: View) -> list[Card]:
    """The cards that a click may select."""
    return [*pyramid_of(view).half_covered(), *view.exposed] if view.legal_moves else []


def describe_move(move: Move) -> protocol.Move:
    """A move as a structure."""
    return {"kind": move.kind, "cards": list(move.cards)}


@cache
def describe_rules(rules: Rules) -> protocol.Rules:
    """Rules as a structure."""
    return cast(protocol.Rules, asdict(rules))


def _describe_position(view: View) -> protocol.Position:
    size, slots, spots = scene_of(view)
    return {
        "size": size,
        "piles": [
            {"name": slot.name, "area": slot.area, "at": slot.at, "size": slot.size}
            for slot in slots
        ],
        "spots": list(spots),
        "covers": {card: list(view.covering(card)) for card, *_, visible in spots if visible},
        "pass_number": view.pass_number,
        "score": view.score,
        "left": view.cards_left,
    }


def describe_table(state: BoardState) -> protocol.Table:
    """The game, and what the board has to say about it."""
    game, attempt, walk = state.game, state.attempt, state.walkthrough
    view, history, size = game.view, game.history, game.rules.size
    pointer, named = walk.pointer() if walk and not state.hint else (state.hint, state.named)
    seconds, runs = attempt.clock()
    picked = attempt.difficulty or "winnable" * view.winnable_only
    return {
        "deal": state.deal,
        "controls": list(state.controls),
        "position": _describe_position(walk.views[walk.at] if walk else view),
        "status": view.status,
        "legal": list(map(describe_move, view.legal_moves)),
        "playable": list(playable(view)),
        "selected": list(state.selected),
        "played": len(history),
        "recent": list(map(describe_move, history[-_LISTED:])),
        "future": progress(game).undone,
        "rules": describe_rules(view.rules),
        "title": short_title(view.rules),
        "opening": f"Pair exposed cards that total {size.ranks}. A {size.lone_name} goes alone.",
        "seed": None if game.seed is None else str(game.seed),
        "tags": [tag for tag in (picked, "assisted" * attempt.assisted) if tag],
        "resume": _resume_line(game),
        "clock": {"seconds": round(seconds, 1), "runs": round(runs)},
        "journal": state.recorder.folder is not None,
        "trouble": state.recorder.trouble,
        "message": state.message,
        "hint": describe_move(pointer) if pointer else None,
        "named": list(named),
        "show": walk.describe() if walk else None,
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
