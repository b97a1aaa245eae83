"""The widget: its arguments, traits and methods."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import traitlets

from ..coach import DIFFICULTIES
from ..common.files import PathLike
from ..game import Card, DealLike, Game, InvalidMoveError, Rules, SeedLike, follow, warn
from ..odds import Event, Variable, as_event, as_variable
from .advice import Par
from .background import Background
from .dealer import Dealer
from .gestures import as_controls, perform
from .journal import Journal, Shelf, flush_all
from .keeper import Keeper
from .odds_panel import Pin, chance_to_win, describe_odds
from .predictions import Predictions
from .reopening import mark_for
from .replaying import Replayable, steps_for
from .starting import fresh_game, opening_game
from .still import still_pictures
from .timers import weakly
from .transport import Transport

#: The traits that the browser may write, each with the control that allows it.
_SWITCHES = {
    "show_odds": "odds",
    "show_chance": "odds",
    "show_values": "options",
    "show_partners": "options",
    "winnable_only": "new",
    "difficulty": "new",
    "theme": "options",
}


class _Selection(traitlets.List):  # type: ignore[type-arg]  # not generic in older traitlets
    """A list trait whose assignment clicks the cards."""

    def __set__(self, board: Any, names: Any) -> None:
        board._select(names)  # noqa: SLF001


class PyramidWidget(Transport):
    """A board for a game. Clicks change the game, and the board follows the game.

    Give it a ``Game``, or ``Game``'s arguments. Traits can be given as keywords too.

    Args:
        journal: a folder that keeps each game as it is played. With no game, seed or deal, the
            board resumes the game in progress there.
        controls: the controls to offer, from ``undo``, ``redo``, ``restart``, ``hint``,
            ``solver-hint``, ``odds``, ``moves``, ``games``, ``new``, ``options`` and ``review``.
            ``[]`` makes a quiz board. Cells can still do everything.

    Attributes:
        selected: the selected cards' names. Assigning it clicks those cards, from no selection.
        status: ``"playing"``, ``"won"`` or ``"lost"``. Read-only.
        score: the game's score. Read-only.
        show_odds: whether the odds panel is open.
        show_chance: whether that panel also works out the chance to win.
        show_values: whether aces and courts show 1, 11, 12 and 13.
        show_partners: whether the selected card's partners light up.
        winnable_only: whether the board deals only games that can be won.
        difficulty: with that, ``"easy"``, ``"medium"``, ``"hard"``, or ``None`` for any.
        theme: ``"egypt"``, or ``"plain"`` for projectors and print.
    """

    selected = _Selection().tag(sync=True)
    status = traitlets.Unicode("playing", read_only=True).tag(sync=True)
    score = traitlets.Int(0, read_only=True).tag(sync=True)
    show_odds = traitlets.Bool(False).tag(sync=True)
    show_chance = traitlets.Bool(False).tag(sync=True)
    show_values = traitlets.Bool(False).tag(sync=True)
    show_partners = traitlets.Bool(False).tag(sync=True)
    winnable_only = traitlets.Bool(False).tag(sync=True)
    difficulty = traitlets.Enum(DIFFICULTIES, None, allow_none=True).tag(sync=True)
    theme = traitlets.Enum(["egypt", "plain"], "egypt").tag(sync=True)

    # ipywidgets 7 would display through this, and leave out the pictures.
    _ipython_display_ = None

    def __init__(
        self,
        game: Game | SeedLike | None = None,
        *,
        seed: SeedLike | None = None,
        deal: DealLike | None = None,
        rules: Rules | str | None = None,
        journal: PathLike | Journal | None = None,
        controls: Iterable[str] | None = None,
        **traits: Any,
    ) -> None:
        if unknown := traits.keys() - {*_SWITCHES, "selected", "layout", "tooltip", "tabbable"}:
            raise TypeError(
                f"PyramidWidget has no option {min(unknown)!r}: "
                f"the options are seed, deal, rules, journal, controls, {', '.join(_SWITCHES)}"
            )
        self._controls = as_controls(controls)
        self._pins: dict[str, Pin] = {}
        folder = journal.folder if isinstance(journal, Journal) else journal
        shelf = None if folder is None else Shelf(Journal(folder).folder)
        changed = weakly(self._resend)
        if shelf:
            flush_all()  # the board that this cell made last may have a move still to write
        keeper = Keeper(shelf, changed)
        traits = self._valid(keeper.switches()) | traits
        complaint = None
        if isinstance(game, Game):
            if any(argument is not None for argument in (seed, deal, rules)):
                raise ValueError("give a game, or a seed, deal and rules to make one, not both")
        elif game is not None and seed is not None:
            raise ValueError("the seed is given twice")
        elif game is None and seed is None and deal is None:
            game, traits, complaint = opening_game(shelf, rules, traits)
        else:
            game = Game(seed if game is None else game, deal=deal, rules=rules or "classic")
        self._par = Par(changed)
        self._chance: Background[str] = Background(changed, delay=0.3)
        selected = traits.pop("selected", [])
        self._dealer = Dealer(game, keeper, changed)
        with game.lock:
            self._dealer.sit_at(game)
            super().__init__(**{"winnable_only": game.winnable_only} | traits)
            follow(game, self._follow)
            self.observe(self._keep_switches, list(_SWITCHES))
            self._keep_switches(None)
            if complaint:
                self._dealer.say(complaint, "refusal")
            self.selected = selected

    def _valid(self, switches: dict[str, Any]) -> dict[str, Any]:
        """Those of a journal's switches that this release knows."""
        valid = {}
        for name in switches.keys() & _SWITCHES.keys():
            with contextlib.suppress(traitlets.TraitError):
                valid[name] = getattr(type(self), name).validate(None, switches[name])
        return valid

    @property
    def game(self) -> Game:
        """The game on the board. Assign another to switch to it."""
        return self._dealer.game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"board.game must be a Game, not {type(game).__name__}")
        self.game.unobserve(self._follow)
        with game.lock, self._changing():
            self._dealer.sit_at(game)
            follow(game, self._follow)

    def replay(self, moves: Replayable = None, delay: float = 0.5) -> None:
        """Play moves, a solution or a strategy from here, ``delay`` seconds apart.

        With none of those, it replays the game so far. If any move is illegal, none is played.
        """
        if not 0 <= delay < math.inf:
            raise ValueError(f"delay is a number of seconds from 0 up, not {delay!r}")
        steps = steps_for(self.game, moves)
        if isinstance(steps, str):
            with self._changing():
                self._dealer.say(f"There is nothing to replay: {steps}.")
            warn(f"there is nothing to replay: {steps}")
            return
        for number, step in enumerate(steps):
            time.sleep(delay if number else 0)
            step()

    def pin(self, event: Variable, label: str | None = None, *, given: Event | None = None) -> None:
        """Keep an event's probability, or a variable's mean, on the odds panel.

        It replaces a pin with the same label, so a cell can be run again.
        """
        event, given = as_variable(event), None if given is None else as_event(given)
        text = str(event) if given is None else f"{event}, given that {given}"
        with self._changing():
            self._pins[str(label or text[0].upper() + text[1:])] = Pin(event, given)

    def unpin(self, event: Variable | None = None) -> None:
        """Take an event off the odds panel; with none, all of them."""
        with self._changing():
            pins = self._pins.items() if event is not None else ()
            self._pins = {label: pin for label, pin in pins if pin.variable is not event}

    def ask(self, event: Event | None, label: str | None = None) -> None:
        """Have the player give an event's probability before each draw; ``None`` stops asking.

        The board then shows the exact chance and, once the cards settle it, what happened.
        """
        with self._changing():
            self._dealer.asking.ask(None if event is None else as_event(event), label, self.game)

    @property
    def predictions(self) -> Predictions:
        """The answers to ``ask``: ``.table``, ``.brier``, ``.exact_brier`` and ``.plot()``."""
        return Predictions(self._dealer.asking.rows)

    def close(self) -> None:
        """Remove the board's views and stop following the game."""
        if hasattr(self, "_dealer"):
            self.game.unobserve(self._follow)
            self._dealer.close()
            self._chance.drop()
            self._dealer.keeper.flush()
        super().close()

    def _update_traits(self) -> None:
        # Each is read afresh, since an observer of one may itself play a move.
        with contextlib.ExitStack() as stack:  # all three are set, even if an observer raises
            stack.callback(lambda: self.set_trait("status", self.game.status))
            stack.callback(lambda: self.set_trait("score", self.game.score))
            stack.callback(lambda: self.set_trait("selected", [*map(str, self._dealer.selected)]))

    def _follow(self, _game: Game) -> None:
        with self._changing():
            self._dealer.follow()

    def _resend(self) -> None:
        with self._changing():
            pass

    def _keep_switches(self, _change: object) -> None:
        self._dealer.keeper.keep_switches({name: getattr(self, name) for name in _SWITCHES})
        self._resend()  # the table holds the odds only while they show

    def _select(self, names: str | Iterable[str]) -> None:
        try:
            cards = [Card(name) for name in (names.split() if isinstance(names, str) else names)]
        except (InvalidMoveError, TypeError) as error:
            raise traitlets.TraitError(f"selected takes a list of cards: {error}") from None
        with self._changing():
            self._dealer.selected = []
            for card in cards:
                with self._dealer.refusing():
                    self._dealer.click(card)

    def _receive(self, traits: dict[str, Any], gestures: Iterator[dict[str, Any]]) -> None:
        dealer = self._dealer
        for name in traits.keys() & _SWITCHES.keys():
            if _SWITCHES[name] not in self._controls:
                self.send_state(name)
                continue
            with dealer.reporting():
                setattr(self, name, traits[name])
        for gesture in gestures:
            with dealer.reporting():
                with dealer.refusing():
                    perform(dealer, gesture, self._controls, self._fresh_game)
                self._update_traits()

    def _fresh_game(self, rules: Rules) -> Game:
        return fresh_game(rules, self.winnable_only, self.difficulty)

    def _describe(self) -> dict[str, Any]:
        dealer = self._dealer
        table = dealer.describe()
        table |= self._par.describe(self.game, dealer.deal, "review" in self._controls)
        # The odds would give away the answer to a question.
        shown = self.show_odds and not dealer.asking.waiting and not dealer.show
        odds = describe_odds(self.game.views, self._pins) if shown else None
        if odds and self.show_chance:
            view = self.game.view
            odds["chance"] = self._chance.get(view, partial(chance_to_win, view)) or "working…"
        return table | {"odds": odds, "controls": self._controls}

    def __repr__(self) -> str:
        return f"<PyramidWidget of {self.game!r}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        if not (bundle := super()._repr_mimebundle_(**kwargs)):
            return None
        shelf = self._dealer.keeper.shelf
        advice = "Run it again to play on." if shelf else "Display the board again for a later one."
        pictures, metadata = still_pictures(
            self.game.view, f"The position when the cell ran. {advice}"
        )
        return bundle[0] | pictures, bundle[1] | metadata | mark_for(
            shelf.folder if shelf else None
        )
