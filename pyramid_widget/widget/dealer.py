"""What each click means. It knows a game and a selection, and nothing of widgets."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from ..game import (
    DRAW,
    REDEAL,
    Card,
    Game,
    IllegalMoveError,
    Move,
    Rules,
    as_rules,
    as_seed,
    become,
    progress,
    quote,
    why_unplayable,
)
from ..solver import DEFAULT_MAX_NODES, Hint, first_winnable, hint_by, solve_opening
from ..study.advice import fair_hint_by
from .table import describe_game, describe_position
from .tally import Tally

#: The longest that a click may keep the solver busy, in seconds.
_PATIENCE = 0.7
_NOT_YET = "The solver needs longer for this one. Ask again in a moment, or use pw.hint(game)."


class Dealer:
    """One board's side of a game: its selection, its message, its hint and its tally."""

    def __init__(self, game: Game) -> None:
        self.tally = Tally()
        self._deal = self._messages = 0
        self._acknowledged: dict[str, int] = {}
        self.sit_at(game)

    def sit_at(self, game: Game) -> None:
        """Follow another game."""
        self.game = game
        self._dealt: object = None
        self.follow()

    def follow(self) -> None:
        """Take note that the game has changed."""
        if self._dealt is not progress(self.game)[0]:
            self._dealt = progress(self.game)[0]
            self._deal += 1
            self.tally.start(self.game)
        self.tally.follow(self.game)
        self.selected: list[str] = []
        self._clear_advice()

    def _clear_advice(self) -> None:
        self._message: dict[str, Any] | None = None
        self._hint: Move | None = None
        self._demonstration: list[dict[str, Any]] | None = None

    def say(self, text: str, tone: str = "note") -> None:
        """Put a line on the board."""
        self._messages += 1
        self._message = {"text": text, "tone": tone, "id": self._messages}

    def describe(self) -> dict[str, Any]:
        """For the browser."""
        return describe_game(self.game) | {
            "deal": self._deal,
            "acks": dict(list(self._acknowledged.items())[-16:]),
            "selected": list(self.selected),
            "message": self._message,
            "hint": self._hint,
            "demonstration": self._demonstration,
            "tally": self.tally.describe(),
        }

    def is_fresh(self, gesture: object) -> bool:
        """Acknowledge a gesture. True if it is well formed, new, and meant for this deal."""
        if not isinstance(gesture, dict):
            return False
        client, number = gesture.get("client"), gesture.get("n")
        if not isinstance(client, str) or len(client) > 64 or type(number) is not int:
            return False
        if not self._acknowledged.get(client, 0) < number < 2**53:
            return False
        self._acknowledged.pop(client, None)  # so that recent clients come last
        self._acknowledged[client] = number
        return gesture.get("deal") == self._deal or gesture.get("action") == "new"

    def action_for(self, gesture: dict[str, Any], winnable_only: bool) -> Callable[[], None] | None:
        """What a gesture asks for, or ``None`` if it is malformed."""
        game = self.game
        try:
            match gesture:
                case {"action": "card", "card": str(name)}:
                    card = Card(name)
                    return lambda: self.click(card)
                case {"action": "drop", "cards": list(names)}:
                    move = Move(names)
                    return lambda: game.play(move)
                case {"action": "jump", "to": int(move_number)} if move_number >= 0:
                    return lambda: self._jump(move_number)
                case {"action": "new"}:
                    seed, rules = gesture.get("seed"), gesture.get("rules", game.rules)
                    seed = None if seed is None else as_seed(seed)
                    rules = Rules(**rules) if isinstance(rules, dict) else as_rules(rules)
                    return lambda: self._new_deal(seed, rules, winnable_only)
                case {"action": str(name)}:
                    return {
                        "stock": self._turn_stock,
                        "undo": game.undo,
                        "redo": game.redo,
                        "restart": game.restart,
                        "hint": self._fair_hint,
                        "solver-hint": self._solver_hint,
                        "could-win": self._demonstrate,
                    }.get(name)
        except (ValueError, TypeError):
            pass
        return None

    def attempt(self, action: Callable[[], None]) -> None:
        """Do something, and put a refusal on the board."""
        try:
            action()
        except IllegalMoveError as error:
            self.selected = []
            self._clear_advice()
            self.say(str(error), "refusal")

    def click(self, card: Card) -> None:
        """Select a card, put it down again, or remove it with the one selected."""
        view = self.game.view
        if reason := why_unplayable(view, card):
            raise IllegalMoveError(reason)
        if Move([card]) in view.legal_moves:
            self.game.remove(card)
        elif self.selected and self.selected != [card]:
            self.game.remove(self.selected[0], card)
        else:
            self.selected = [] if self.selected else [str(card)]
            if not self._hint or card not in self._hint.cards:
                self._clear_advice()

    def _turn_stock(self) -> None:
        self.game.play(DRAW if self.game.stock else REDEAL)

    def _jump(self, move_number: int) -> None:
        steps = move_number - len(self.game.history)
        (self.game.redo if steps > 0 else self.game.undo)(abs(steps))

    def _new_deal(self, seed: int | str | None, rules: Rules, winnable_only: bool) -> None:
        if seed is None and winnable_only:
            # Any winnable deal will do, so skip those that would keep a click waiting.
            become(self.game, first_winnable(rules, as_seed(None), max_nodes=1500))
        else:
            self.game.new_deal(seed, rules=rules)

    def _fair_hint(self) -> None:
        self._show(fair_hint_by(self.game, time.monotonic() + _PATIENCE))

    def _solver_hint(self) -> None:
        advice = hint_by(self.game, DEFAULT_MAX_NODES, time.monotonic() + _PATIENCE)
        if advice.winnable is None:
            self.say(_NOT_YET)
        else:
            self._show(advice)

    def _show(self, advice: Hint) -> None:
        self._clear_advice()
        self.selected, self._hint = [], advice.move
        self.say(repr(advice))

    def _demonstrate(self) -> None:
        """Show the solver's line from the start. The player's own game stays as it is."""
        game = self.game
        if game.status != "lost":  # only then has the player seen every card
            raise IllegalMoveError("the game is not lost")
        solution, views = solve_opening(game, DEFAULT_MAX_NODES, time.monotonic() + 2 * _PATIENCE)
        if solution.winnable is None:
            self.say(_NOT_YET)
        elif not solution.winnable:
            self.say("No. Even seeing the stock, no line of play wins this deal.")
        else:
            self._demonstration = [
                {"move": move, "position": describe_position(view)}
                for move, view in zip((None, *solution.moves), views, strict=True)
            ]
            self.say(f"Yes, by a solver that has seen the stock, in {len(solution.moves)} moves.")

    def report(self, error: Exception) -> None:
        """An exception in a handler shows in no cell, so show it here."""
        self.say(f"Python raised {type(error).__name__}: {quote(str(error), 300)}", "refusal")
