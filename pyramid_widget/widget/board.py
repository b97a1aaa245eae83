"""The widget: its arguments, traits and methods, and its traffic with the browser.

Numbered gestures come in, each of which is applied once and in order. One table goes out.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import sys
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import anywidget
import traitlets

from ..coach import DIFFICULTIES, Puzzle
from ..common.files import PathLike
from ..common.messages import warn
from ..common.seeds import SeedLike
from ..game import (
    Card,
    DealLike,
    Game,
    InvalidMoveError,
    MovesLike,
    Rules,
    as_rules,
    mark_helped,
    observe_weakly,
    progress,
    read_name,
)
from ..journal import Journal, recorder_for
from ..odds import Event, Variable, as_event, as_variable
from ..simulation import Strategy, play_out
from ..solver import Solution
from .gestures import as_controls, perform
from .panels import PANELS
from .panels.forecast import ForecastPanel, Predictions
from .panels.new import named_game, opening_game
from .panels.odds import OddsPanel
from .panels.practice import PracticePanel
from .protocol import Receipt
from .state import AskedFor, BoardState
from .still import mark_for, still_pictures
from .table import describe_table
from .worker import Throttle

_BUNDLE = Path(__file__).with_name("static") / "board.js"
#: Python alone writes these, and they travel in one message.
_TRUTH = ("_table", "selected", "status", "score")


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


class PyramidWidget(anywidget.AnyWidget):
    """A board for a game. Clicks change the game, and the board follows the game.

    Give it a ``Game``, or ``Game``'s arguments. Traits can be given as keywords too.

    Args:
        journal: a folder that keeps each game as it is played. The board resumes the game in
            progress there or, given a seed or a deal, that deal's.
        controls: the controls to offer, from ``undo``, ``redo``, ``restart``, ``hint``,
            ``solver-hint``, ``odds``, ``moves``, ``today``, ``games``, ``new``, ``options`` and
            ``review``. ``[]`` makes a quiz board. Cells can still do everything.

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
        difficulty: the pyramids that it deals: ``"easy"``, ``"medium"``, ``"hard"``, or ``None``
            for any. Their stocks stay fair shuffles.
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

    # A path is watched, so that a rebuilt bundle reaches live boards, but keeps every board alive.
    _esm = _BUNDLE if os.environ.get("ANYWIDGET_HMR") == "1" else _BUNDLE.read_text("utf-8")

    # The browser's numbered gestures. Each write repeats those not yet acknowledged, so none is
    # lost when the host merges writes.
    _gestures = traitlets.Any(()).tag(sync=True)
    # Worked out when it is sent, so a tight loop of moves pays for few of them.
    # It is JSON text, which hosts pass on without walking or re-encoding it.
    _table = traitlets.Unicode().tag(sync=True, to_json=lambda _, self: self._json())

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
        traits, remark, asked_for = self._valid(recorder.switches()) | traits, "", None
        if not isinstance(game, Game):
            rules, seed, picked = read_name(game, seed, rules)
            if seed is None and deal is None:
                game, traits, remark = opening_game(recorder, rules, traits)
                asked_for = AskedFor(rules, None)
            else:
                game = named_game(recorder, seed, deal, rules or as_rules("classic"), picked)
                asked_for = AskedFor(game.rules, game.deal)
        elif any(argument is not None for argument in (seed, deal, rules)):
            raise ValueError("give a game, or a seed, deal and rules to make one, not both")
        selected, resend = traits.pop("selected", []), weakref.WeakMethod(self._resend)
        state = self._state = BoardState(
            game, recorder, offered, weakref.proxy(self), lambda: (send := resend()) and send()
        )
        state.asked_for = asked_for
        self._acknowledged: dict[str, int] = {}
        self._throttle = Throttle(self._publish)
        self._holds, self._asked = 1, 0
        state.panels = [panel(state) for panel in PANELS]
        with game.lock:
            state.follow()
            super().__init__(**{"winnable_only": game.winnable_only} | traits)
            self.on_msg(PyramidWidget._answer_again)
            self._holds = 0
            observe_weakly(game, self._follow)
            self.observe(self._keep_switches, list(_SWITCHES))
            recorder.keep_switches(self._switches(), changed=False)
            self.selected = selected
            if remark:
                self._say(remark)
        for old in _boards_replaced_by(self):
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

    @property
    def controls(self) -> tuple[str, ...]:
        """The controls on offer. Assign others, or ``None`` for all."""
        return self._state.controls

    @controls.setter
    def controls(self, controls: Iterable[str] | None) -> None:
        with self._changing():
            self._state.controls = as_controls(controls)

    def __setattr__(self, name: str, value: object) -> None:
        if name == "journal":
            raise AttributeError("a board keeps its journal: make another, with journal=...")
        if name in ("seed", "deal", "rules"):
            raise AttributeError(f"the {name} is the game's: call board.game.new_deal({name}=...)")
        super().__setattr__(name, value)

    def replay(self, moves: Replayable = None, delay: float = 0.5) -> None:
        """Play moves, a solution or a strategy from here, ``delay`` seconds apart.

        With none of those, it replays the game so far. If any move is illegal, none is played.
        """
        if not 0 <= delay < math.inf:
            raise ValueError(f"delay is a number of seconds from 0 up, not {delay!r}")
        steps = _steps_for(self.game, moves)
        if isinstance(steps, str):
            self._say(f"There is nothing to replay: {steps}.")
            warn(f"there is nothing to replay: {steps}")
            return
        for number, step in enumerate(steps):
            # From an observer, the player's own move is shown first.
            time.sleep(delay if self._show_now() or number else 0)
            step()

    def practise(self, puzzles: Puzzle | Iterable[Puzzle]) -> None:
        """Put puzzles from ``pw.puzzles`` on the table, one at a time. The game waits as it is."""
        chosen = list(puzzles) if isinstance(puzzles, Iterable) else [puzzles]
        if not all(isinstance(each, Puzzle) for each in chosen):
            raise TypeError('practise takes puzzles, as in board.practise(pw.puzzles("casual"))')
        if not chosen:
            raise ValueError("there is no puzzle to practise: the list is empty")
        with self._changing():
            self._state.panel(PracticePanel).begin(chosen, "Practice")

    def pin(self, event: Variable, label: str | None = None, *, given: Event | None = None) -> None:
        """Keep an event's probability, or a variable's mean, on the odds panel, and open that.

        It replaces a pin with the same label or, with no label, the same question. So a cell can
        be run again. With ``given``, the answer is conditional on that event.
        """
        event, given = as_variable(event), None if given is None else as_event(given)
        with self._changing():
            self._state.panel(OddsPanel).pins.add(event, given, str(label) if label else None)
            self.show_odds = True

    def unpin(self, event: Variable | str | None = None) -> None:
        """Take a pin off the odds panel, by its event or its label; with neither, all of them."""
        with self._changing():
            self._state.panel(OddsPanel).pins.remove(event, self.game.view)

    def ask(self, event: Event | None, label: str | None = None, *, room: bool = False) -> None:
        """Have the player give an event's probability before each draw; ``None`` stops asking.

        The board then shows the true chance and, once the cards settle it, what happened.
        A ``label`` replaces the words of the question. With ``room``, it takes a whole room's
        forecasts, pasted from a poll or typed as a show of hands.
        """
        with self._changing():
            event = None if event is None else as_event(event)
            self._state.panel(ForecastPanel).ask(event, label, bool(room))

    @property
    def predictions(self) -> Predictions:
        """The answers to ``ask``: ``.table``, ``.brier``, ``.exact_brier`` and ``.plot()``."""
        return Predictions(self._state.panel(ForecastPanel).rows)

    def close(self) -> None:
        """Remove the board's views and stop following the game. It warns of unsaved games."""
        was_open = self.comm is not None
        super().close()
        if was_open:
            self.game.unobserve(self._follow)
            self._state.close()

    def _update_traits(self) -> None:
        self._state.prepare()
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

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        """Hold the game still, then bring the traits up to date and send them together."""
        with self.game.lock:
            self._holds += 1
            try:
                yield
            finally:
                try:
                    self._update_traits()
                finally:
                    self._holds -= 1
                    if not self._holds:
                        self._throttle.request()

    def _answer_again(self, _content: object, _buffers: object) -> None:
        """A page that is waiting sends a message, because a thread's update may never reach it."""
        with self._changing():
            self._asked += 1

    def _show_now(self) -> bool:
        """Send the table from within a change, which would hold it back. Says whether it did."""
        with self.game.lock:
            if self._holds:
                self._throttle.request()
            return bool(self._holds)

    def set_state(self, sync_data: Any) -> None:
        """Take the browser's gestures and options, and nothing else that it sends."""
        if isinstance(sync_data, dict):
            gestures = sync_data.get("_gestures")
            gestures = gestures if isinstance(gestures, list) else ()
            with self._changing():
                self._receive(sync_data, filter(self._acknowledge, gestures))

    def _acknowledge(self, gesture: object) -> bool:
        """True if a gesture is well formed and new."""
        if not isinstance(gesture, dict):
            return False
        client, number = gesture.get("client"), gesture.get("n")
        if not isinstance(client, str) or len(client) > 64 or type(number) is not int:
            return False
        if not self._acknowledged.get(client, 0) < number < 2**53:
            return False
        self._acknowledged.pop(client, None)  # so that recent clients come last
        self._acknowledged[client] = number
        return True

    def send_state(self, key: Any = None) -> None:
        """Send traits, leaving the game's own to the throttle."""
        keys = self.keys if key is None else [key] if isinstance(key, str) else list(key)
        with self.game.lock:
            super().send_state([name for name in keys if key is None or name not in _TRUTH])

    def _publish(self) -> None:
        with self.game.lock:
            if self.comm is not None:
                super().send_state(_TRUTH)

    def _json(self) -> str:
        with self.game.lock:
            table = describe_table(self._state)
            panels = {panel.name: panel.describe() for panel in self._state.panels}
            receipt = Receipt(
                acks=dict(list(self._acknowledged.items())[-16:]),
                unsettled=self._state.is_unsettled or self._throttle.is_spent,
                asked=self._asked,
            )
        return json.dumps({**table, **panels, **receipt}, separators=(",", ":"), ensure_ascii=False)

    def __repr__(self) -> str:
        return f"<PyramidWidget of {self.game!r}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        bundle = super()._repr_mimebundle_(**kwargs)
        if not bundle:
            return None
        folder = self._state.recorder.folder
        advice = "Display the board again for a later one."
        if self._state.a_rerun_resumes:
            advice = "Run it again to play on."
        caption = f"The position when the cell ran. {advice}"
        pictures, metadata = still_pictures(self.game.view, caption)
        mark = mark_for(folder.path if folder else None, self._state.attempt.sitting)
        return bundle[0] | pictures, bundle[1] | metadata | mark


Replayable = MovesLike | Strategy | Solution | None


def _steps_for(game: Game, what: Replayable) -> list[Callable[[], None]] | str:
    """What to call for each step, or why there is nothing to replay. An illegal line raises."""
    if what is None:
        steps = [game.restart, *[game.redo] * len(game.history)]
        return steps if game.history else "no move has been played"
    trial = game.copy()
    if callable(what):
        play_out(what, trial)
        nothing = f"the game is {game.status}"
    elif isinstance(what, Solution) and not what.moves:
        nothing = repr(what)[0].lower() + repr(what)[1:].rstrip(".")
    else:
        trial.play(what)
        nothing = "no move was given"
    line = trial.history[len(game.history) :]
    if line and (callable(what) or progress(trial).helped):
        mark_helped(game)
    return [partial(game.play, move) for move in line] or nothing


#: For each board, the cell that made it, and which run of that cell it was.
_made_by: WeakKeyDictionary[Any, tuple[str, str]] = WeakKeyDictionary()


def _boards_replaced_by(board: object) -> list[Any]:
    """The boards from earlier runs of the running cell, which a reload can bring into sight."""
    ipython = sys.modules.get("IPython")
    request = getattr(ipython and ipython.get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    if not cell:
        return []
    _, run = _made_by[board] = cell, request.get("header", {}).get("msg_id")
    return [old for old, made in list(_made_by.items()) if made[0] == cell and made[1] != run]
