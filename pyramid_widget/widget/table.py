"""What the page is told about a game. Only the seed says more than the player's view does."""

from __future__ import annotations

from dataclasses import asdict
from functools import cache
from typing import cast

from ..game import (
    ROW_BONUS,
    Card,
    Move,
    Rules,
    View,
    progress,
    pyramid_of,
    rules_source,
    scene_of,
    short_title,
)
from . import protocol
from .state import BoardState

#: How many of the latest moves the page can list.
_LISTED = 150
ASSISTED = (
    "A game is assisted after an undo, a hint or a chance to win, and if it is a second try or "
    "was loaded with moves made. Its win counts, but not as unassisted, and it sets no best."
)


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
        "passes": view.rules.passes,
        "score": view.score,
        "left": view.cards_left,
    }


def _bonus(before: View, after: View) -> int:
    rows = zip(ROW_BONUS, before.pyramid, after.pyramid, strict=False)
    return sum(bonus for bonus, was, now in rows if any(was) and not any(now))


def describe_table(state: BoardState) -> protocol.Table:
    """The game, and what the board has to say about it."""
    game, attempt, walk = state.game, state.attempt, state.walkthrough
    view, history, size = game.view, game.history, game.rules.size
    shown, takes_moves = state.shown, not walk or walk.takes_a_move
    pointer, named = walk.pointer() if walk and not state.hint else (state.hint, state.named)
    seconds, runs = attempt.clock()
    how_to_resume, resume = _resuming(state)
    tags = [attempt.difficulty] if attempt.difficulty else []
    if view.winnable_only:
        tags.append("winnable")
    if attempt.assisted:
        tags.append("assisted")
    return {
        "deal": state.deal,
        "controls": list(state.controls),
        "position": _describe_position(shown),
        "status": view.status,
        "legal": list(map(describe_move, shown.legal_moves)) if takes_moves else [],
        "playable": list(playable(shown)) if takes_moves else [],
        "selected": list(state.selected),
        "played": len(history),
        "recent": list(map(describe_move, history[-_LISTED:])),
        "bonus": _bonus(*game.views[-2:]) if history else 0,
        "future": progress(game).undone,
        "rules": describe_rules(view.rules),
        "title": short_title(shown.rules),
        "opening": f"Pair exposed cards that total {size.ranks}. A {size.lone_name} goes alone.",
        "seed": None if game.seed is None else str(game.seed),
        "winnable_only": view.winnable_only,
        "tags": tags,
        "about_tags": ASSISTED if attempt.assisted else "",
        "how_to_resume": how_to_resume,
        "resume": resume,
        "clock": {"seconds": round(seconds, 1), "runs": round(runs)},
        "trouble": state.recorder.trouble,
        "message": state.message,
        "hint": describe_move(pointer) if pointer else None,
        "named": list(named),
        "show": walk.describe() if walk else None,
    }


def _resuming(state: BoardState) -> tuple[str, str]:
    """How to play on in a new kernel. A typed deal never reaches the browser: only its moves do."""
    game, folder = state.game, state.recorder.folder
    if state.a_rerun_resumes:
        return "Run the cell again to play on.", ""
    how, steps = "Run this in a cell to play on.", ["import pyramid_widget as pw"]
    if folder and not state.recorder.trouble and not state.attempt.is_unplayed:
        return how, f"{steps[0]}; pw.PyramidWidget(journal={str(folder.path)!r})"
    if game.seed is None:
        how = "Make the game again from its deal, then run this in a cell to play on."
    else:
        maker = "winnable_game" if game.winnable_only else "Game"
        steps.append(f"game = pw.{maker}(seed={game.seed!r}, rules={rules_source(game.rules)})")
    if history := game.history:
        steps.append(f'game.play("{history}")')
    if game.assisted:
        steps.append("game.assisted = True")
    return how, "; ".join([*steps, "pw.PyramidWidget(game)"])
