"""What each of the browser's gestures asks for, and whether this board allows it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

from ..game import Card, Game, IllegalMoveError, Move, Rules, as_rules, quote, storing
from .dealer import Dealer
from .selection import click_stock, click_store
from .starting import todays_game
from .words import without_arguments

Action = Callable[[], object]
Gesture = dict[str, Any]

#: What ``controls=`` chooses from. Cards, piles, Help and full screen are always there.
CONTROLS = (
    *("undo", "redo", "restart", "hint", "solver-hint", "odds"),
    *("moves", "games", "new", "options", "review"),
)
#: The control that allows a gesture, where it has another name.
_NEEDS = {"jump": "undo", "reopen": "games", "could-win": "review"}
#: These mean the same on any deal.
_ON_ANY_DEAL = ("new", "games", "reopen")


def as_controls(controls: Iterable[str] | None) -> tuple[str, ...]:
    """Check the ``controls=`` argument."""
    if controls is None:
        return CONTROLS
    names = controls.replace(",", " ").split() if isinstance(controls, str) else controls
    chosen = {str(name).replace("_", "-") for name in names} - {"help", "fullscreen"}
    if unknown := chosen - {*CONTROLS}:
        raise ValueError(
            f"there is no control {quote(min(unknown))}: they are {', '.join(CONTROLS)}"
        )
    return tuple(name for name in CONTROLS if name in chosen)


def perform(
    dealer: Dealer, gesture: Gesture, controls: Collection[str], deal: Callable[[Rules], Game]
) -> None:
    """Carry out a gesture. One that is malformed, or was meant for another deal, does nothing.

    ``deal`` makes a fresh game from rules.
    """
    name = gesture.get("action")
    if not isinstance(name, str) or not (
        gesture.get("deal") == dealer.deal or name in _ON_ANY_DEAL
    ):
        return
    try:
        action = _in_a_show(dealer, gesture)
        needs = None if action else _NEEDS.get(name, name)
        action = action or _on_the_cards(dealer, gesture) or _on_the_game(dealer, gesture, deal)
    except (ValueError, TypeError):
        return
    if action and needs in CONTROLS and needs not in controls:
        raise IllegalMoveError(f"this board has no {needs} control")
    if action:
        action()


def _in_a_show(dealer: Dealer, gesture: Gesture) -> Action | None:
    """While a line is on show, nothing that moves cards touches the player's game."""
    if not (show := dealer.show):
        return None
    match gesture:
        case {"action": "step", "to": int(to)}:
            return partial(dealer.step, to)
        case {"action": "undo" | "redo" | "restart" as name}:
            return partial(
                dealer.step, {"undo": show.at - 1, "redo": show.at + 1, "restart": 0}[name]
            )
        case {"action": "close"}:
            return dealer.close
        case {"action": "retry"}:
            return dealer.retry
        case {"action": "card" | "drop" | "stock" | "store" | "jump"}:
            return lambda: None
    return None


def _on_the_cards(dealer: Dealer, gesture: Gesture) -> Action | None:
    game = dealer.game
    match gesture:
        case {"action": "card", "card": str(name)}:
            return partial(dealer.click, Card(name))
        case {"action": "drop", "cards": list(names)}:
            return partial(dealer.play, Move(names))
        case {"action": "store", "card": str(name)}:
            return partial(dealer.play, storing(Card(name)))
        case {"action": "store"}:
            return lambda: dealer.play(click_store(game.view, dealer.selected))
        case {"action": "stock"}:
            return partial(dealer.play, click_stock(game.view))
        case {"action": "predict", "chance": int(chance) | float(chance)} if 0 <= chance <= 1:
            return partial(dealer.predict, float(chance))
    return None


def _on_the_game(dealer: Dealer, gesture: Gesture, deal: Callable[[Rules], Game]) -> Action | None:
    game = dealer.game
    match gesture:
        case {"action": "undo" | "redo" | "restart" as name}:
            return {"undo": game.undo, "redo": game.redo, "restart": game.restart}[name]
        case {"action": "jump", "to": int(to)} if to >= 0:
            steps = to - len(game.history)
            return partial(game.redo if steps > 0 else game.undo, abs(steps))
        case {"action": "hint" | "solver-hint" as name}:
            return partial(dealer.hint, name == "solver-hint")
        case {"action": "review"}:
            return dealer.review
        case {"action": "could-win"}:
            return dealer.show_solvers_line
        case {"action": "new"}:
            return partial(_start, dealer, gesture, deal)
        case {"action": "games", "page": int() | None as page}:
            return partial(_list_games, dealer, page and max(page, 0))
        case {"action": "reopen", "name": str(name)}:
            return partial(_reopen, dealer, name)
    return None


def _start(dealer: Dealer, gesture: Gesture, deal: Callable[[Rules], Game]) -> None:
    seed, rules = gesture.get("seed"), gesture.get("rules", dealer.game.rules)
    try:
        rules = Rules(**rules) if isinstance(rules, dict) else as_rules(rules)
        if gesture.get("today") is True:
            game = todays_game(rules)
        else:
            game = deal(rules) if seed is None else Game(seed, rules=rules)
    except (ValueError, TypeError) as error:
        dealer.say(without_arguments(str(error)), "refusal")
        return
    dealer.switch_to(game)


def _list_games(dealer: Dealer, page: int | None) -> None:
    if dealer.games_page is None and page is not None:
        dealer.keeper.entries(fresh=True)
    dealer.games_page = page


def _reopen(dealer: Dealer, name: str) -> None:
    try:
        game = dealer.keeper.load(name)
    except (OSError, ValueError) as error:
        dealer.say(str(error), "refusal")
    else:
        dealer.switch_to(game)
