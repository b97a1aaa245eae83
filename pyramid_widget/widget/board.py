"""The widget: its arguments, traits and methods."""

from __future__ import annotations

import contextlib
import math
import time
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

import traitlets

from ..coach import DIFFICULTIES
from ..common.files import PathLike
from ..common.messages import warn
from ..common.seeds import SeedLike
from ..game import Card, DealLike, Game, InvalidMoveError, Rules
from ..game.tracking import observe_weakly
from ..journal import Journal, recorder_for
from ..odds import Event, Variable, as_event, as_variable
from .dealing import opening_game
from .gestures import as_controls, perform
from .panels import PANELS
from .panels.forecast import ForecastPanel
from .panels.odds import OddsPanel
from .predictions import Predictions
from .replaying import Replayable, steps_for
from .reruns import boards_replaced_by
from .saved_outputs import mark_for
from .state import BoardState
from .still import still_pictures
from .table import describe_table
from .transport import Transport

_OUT_OF_DATE = (
    "This board is out of date: its cell has been run since. Run the cell again to play on."
)
#: The traits that the browser may write, each with the control that allows it.
_SWITCHES = {
    "show_odds": "odds",
    "show_chance": "odds",
    "show_move_chances": "odds",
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
        show_chance: whether that panel also works out the chance to win, which counts as help.
        show_move_chances: whether the table shows each move's chance while that panel is open,
            which counts as help too.
        show_values: whether aces and courts show their values.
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
    show_move_chances = traitlets.Bool(False).tag(sync=True)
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
        # ipywidgets 7 has no tooltip or tabbable.
        traits = {name: value for name, value in traits.items() if hasattr(type(self), name)}
        offered = as_controls(controls)
        folder = journal.folder if isinstance(journal, Journal) else journal
        recorder = recorder_for(None if folder is None else Journal(folder).folder)
        recorder.flush()  # the board that this cell made last may have a move still to write
        recorder.refresh()
        traits, remark = self._valid(recorder.switches()) | traits, ""
        if isinstance(game, Game):
            if any(argument is not None for argument in (seed, deal, rules)):
                raise ValueError("give a game, or a seed, deal and rules to make one, not both")
        elif game is not None and seed is not None:
            raise ValueError("the seed is given twice")
        elif game is None and seed is None and deal is None:
            game, traits, remark = opening_game(recorder, rules, traits)
        else:
            game = Game(seed if game is None else game, deal=deal, rules=rules or "classic")
        selected, resend = traits.pop("selected", []), weakref.WeakMethod(self._resend)
        state = self._state = BoardState(
            game, recorder, offered, weakref.proxy(self), lambda: (send := resend()) and send()
        )
        state.panels = [panel(state) for panel in PANELS]
        with game.lock:
            state.follow()
            super().__init__(**{"winnable_only": game.winnable_only} | traits)
            observe_weakly(game, self._follow)
            self.observe(self._keep_switches, list(_SWITCHES))
            recorder.keep_switches(self._switches(), changed=False)
            self.selected = selected
            if remark:
                self._say(remark)
        for old in boards_replaced_by(self):
            if old.game is not game:
                old._say(_OUT_OF_DATE)  # noqa: SLF001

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
        return self._state.game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"board.game must be a Game, not {type(game).__name__}")
        self.game.unobserve(self._follow)
        with game.lock, self._changing():
            self._state.game = game
            self._state.follow()
            observe_weakly(game, self._follow)

    def replay(self, moves: Replayable = None, delay: float = 0.5) -> None:
        """Play moves, a solution or a strategy from here, ``delay`` seconds apart.

        With none of those, it replays the game so far. If any move is illegal, none is played.
        """
        if not 0 <= delay < math.inf:
            raise ValueError(f"delay is a number of seconds from 0 up, not {delay!r}")
        steps = steps_for(self.game, moves)
        if isinstance(steps, str):
            self._say(f"There is nothing to replay: {steps}.")
            warn(f"there is nothing to replay: {steps}")
            return
        for number, step in enumerate(steps):
            # From an observer, the player's own move is shown first.
            time.sleep(delay if self._show_now() or number else 0)
            step()

    def pin(self, event: Variable, label: str | None = None, *, given: Event | None = None) -> None:
        """Keep an event's probability, or a variable's mean, on the odds panel.

        It replaces a pin with the same label or, with no label, the same question. So a cell can
        be run again. With ``given``, the answer is conditional on that event.
        """
        event, given = as_variable(event), None if given is None else as_event(given)
        with self._changing():
            self._state.panel(OddsPanel).pins.add(event, given, str(label) if label else None)

    def unpin(self, event: Variable | str | None = None) -> None:
        """Take a pin off the odds panel, by its event or its label; with neither, all of them."""
        with self._changing():
            self._state.panel(OddsPanel).pins.remove(event, self.game.view)

    def ask(self, event: Event | None, label: str | None = None) -> None:
        """Have the player give an event's probability before each draw; ``None`` stops asking.

        The board then shows the exact chance and, once the cards settle it, what happened.
        A ``label`` replaces the words of the question.
        """
        with self._changing():
            self._state.panel(ForecastPanel).ask(None if event is None else as_event(event), label)

    @property
    def predictions(self) -> Predictions:
        """The answers to ``ask``: ``.table``, ``.brier``, ``.exact_brier`` and ``.plot()``."""
        return Predictions(self._state.panel(ForecastPanel).rows)

    def close(self) -> None:
        """Remove the board's views and stop following the game."""
        if hasattr(self, "_state"):
            self.game.unobserve(self._follow)
            self._state.close()
        super().close()

    def _update_traits(self) -> None:
        for panel in self._state.panels:
            panel.prepare()
        # Each is read afresh, since an observer of one may itself play a move.
        with contextlib.ExitStack() as stack:  # all three are set, even if an observer raises
            stack.callback(lambda: self.set_trait("status", self.game.status))
            stack.callback(lambda: self.set_trait("score", self.game.score))
            stack.callback(lambda: self.set_trait("selected", [*map(str, self._state.selected)]))

    def _follow(self, _game: Game) -> None:
        with self._changing():
            self._state.follow()

    def _resend(self) -> None:
        with self._changing():
            pass

    def _say(self, text: str) -> None:
        with self._changing():
            self._state.say(text)

    def _switches(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SWITCHES}

    def _keep_switches(self, _change: object) -> None:
        self._state.recorder.keep_switches(self._switches(), changed=True)
        self._state.write_soon()
        self._resend()  # the table holds the odds only while they show

    def _select(self, names: str | Iterable[str]) -> None:
        try:
            cards = [Card(name) for name in (names.split() if isinstance(names, str) else names)]
        except (InvalidMoveError, TypeError) as error:
            raise traitlets.TraitError(f"selected takes a list of cards: {error}") from None
        with self._changing():
            self._state.selected = []
            for card in cards:
                with self._state.refusing():
                    self._state.click(card)

    def _receive(self, traits: dict[str, Any], gestures: Iterator[dict[str, Any]]) -> None:
        state = self._state
        for name in traits.keys() & _SWITCHES.keys():
            if _SWITCHES[name] not in state.controls:
                self.send_state(name)
                continue
            with state.reporting():
                setattr(self, name, traits[name])
        for gesture in gestures:
            with state.reporting():
                with state.refusing():
                    perform(state, gesture)
                self._update_traits()

    def _describe(self) -> dict[str, Any]:
        panels = {panel.name: panel.describe() for panel in self._state.panels}
        return {**describe_table(self._state), **panels}

    def _is_unsettled(self) -> bool:
        return self._state.is_unsettled

    def __repr__(self) -> str:
        return f"<PyramidWidget of {self.game!r}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        if not (bundle := super()._repr_mimebundle_(**kwargs)):
            return None
        folder = self._state.recorder.folder
        advice = (
            "Run it again to play on." if folder else "Display the board again for a later one."
        )
        caption = f"The position when the cell ran. {advice}"
        pictures, metadata = still_pictures(self.game.view, caption)
        mark = mark_for(folder.path if folder else None, self._state.attempt.sitting)
        return bundle[0] | pictures, bundle[1] | metadata | mark
