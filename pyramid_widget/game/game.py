"""The game: one deal after another, played by the rules."""

from __future__ import annotations

import functools
import os
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from ..common.files import PathLike
from ..common.messages import quote, warn, whole_number
from ..common.seeds import Seed, SeedLike, as_seed, first_state, shuffled
from . import saving
from .areas import Cards, Layout
from .cards import Card, Pile
from .errors import IllegalMoveError
from .moves import DRAW, REDEAL, Move, MoveLike, Moves, as_move
from .names import DealName, read_first_argument
from .picture import Picture
from .rules import FULL, PRESETS, Rules, as_rules, rules_source
from .text.deals import DealLike, read_deal
from .text.move_lists import MovesLike, read_line
from .text.positions import CardsLike, RowsLike, read_position
from .timeline import Observers, Timeline, mark_helped
from .view import PICKED, Status, View, opening

if TYPE_CHECKING:
    from builtins import classmethod as constructor
else:

    class constructor(classmethod):
        """A class method that makes a game, and warns if it is called on one."""

        def __get__(self, game: object, kind: type | None = None) -> Callable[..., Any]:
            make = super().__get__(game, kind)

            @functools.wraps(make)
            def warning(*args: Any, **kwargs: Any) -> Any:
                warn(
                    f"{make.__name__} makes a new game, and leaves this one unchanged: "
                    f"write game = Game.{make.__name__}(...)"
                )
                return make(*args, **kwargs)

            return make if game is None else warning


#: With endless passes, a strategy that only draws and redeals for this many is taken to be cycling.
IDLE_PASSES = 100


class Line(Protocol):
    """What ``solve`` and ``par`` return."""

    @property
    def moves(self) -> Moves:
        """The moves that it found."""


class Game:
    """A game of Pyramid, which alone enforces the rules.

    Args:
        name: a seed, a preset such as ``"egypt"``, or a deal's name such as ``"Casual, seed 7"``.
        seed: a whole number or any text, which gives the same deal for ever. With neither
            ``seed`` nor ``deal``, a fresh seed is picked and kept.
        deal: the whole deck as text, a sequence or a ``Path``: the pyramid from its apex, then the
            stock from its top.
        rules: a ``Rules``, or a preset: ``"classic"``, which is the default, ``"casual"``,
            ``"traditional"``, ``"microsoft"``, ``"egypt"``, ``"giza"``, ``"tut"`` or
            ``"apophis"``.

    Attributes:
        lock: held while the game changes. Hold it to read several things while clicks arrive.
    """

    def __init__(
        self,
        name: SeedLike | None = None,
        /,
        *,
        seed: SeedLike | None = None,
        deal: DealLike | None = None,
        rules: Rules | str | None = None,
    ) -> None:
        self._begin(_timeline_for(name, seed, deal, rules, PRESETS["classic"]))

    def _begin(self, timeline: Timeline) -> None:
        self.lock = threading.RLock()
        self._observers = Observers()
        self._timeline = timeline
        self._first_seed = timeline.seed

    @classmethod
    def _of(cls, timeline: Timeline) -> Game:
        game = cls.__new__(cls)
        game._begin(timeline)
        return game

    @constructor
    def from_position(
        cls,
        pyramid: RowsLike | os.PathLike[str],
        *,
        waste: CardsLike = "",
        stock: CardsLike = "",
        piles: RowsLike = (),
        stored: str | int | None = None,
        rules: Rules | str = "classic",
        pass_number: int = 1,
        shuffle: SeedLike | None = None,
    ) -> Game:
        """Set up an endgame. Cards that it does not name are in the discard.

        ``pyramid`` is its rows from the apex, with ``/`` between them and ``.`` for a gap;
        ``waste`` and each of ``piles`` run from the bottom, and ``stock`` from the top. Those may
        instead follow the rows under labels, such as ``Waste 2:``. Suits may be left out.
        The stock counts as unseen unless ``pass_number`` is past 1. Give ``shuffle`` a seed to
        put the stock in an order that nobody has read.

        >>> Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9").legal_moves
        ('4d 9c', '4d 9d', 'draw')
        """
        rules = as_rules(rules)
        layout = read_position(
            pyramid, rules, pass_number, waste=waste, stock=stock, piles=piles, stored=stored
        )
        if shuffle is not None:
            order = shuffled(layout.stock, first_state(as_seed(shuffle)))
            layout = layout._replace(stock=tuple(order))
        return cls._of(Timeline.of(layout, rules))

    # The position

    @property
    def view(self) -> View:
        """What a fair player knows now."""
        with self.lock:
            return self._timeline.view(self._timeline.at)

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.view.rules

    @property
    def seed(self) -> Seed | None:
        """The seed that names this deal; ``None`` for a typed deal or a position."""
        return self._timeline.seed

    @property
    def deal(self) -> Pile | None:
        """All the cards as dealt, *the hidden stock included*; ``None`` for a position."""
        cards = self._timeline.layout.deal(self.rules.size)
        return Pile(cards) if cards else None

    @property
    def winnable_only(self) -> bool:
        """Whether the deal was picked for being winnable, and so is not a uniform deal."""
        return self.view.winnable_only

    @property
    def status(self) -> Status:
        """``"playing"``, ``"won"`` or ``"lost"``."""
        return self.view.status

    @property
    def legal_moves(self) -> Moves:
        """The moves that can be played now."""
        return self.view.legal_moves

    @property
    def pyramid(self) -> tuple[tuple[Card | None, ...], ...]:
        """The rows from the apex, with ``None`` where a card has gone."""
        return self.view.pyramid

    @property
    def exposed(self) -> Pile:
        """The cards free to play: the pyramid's, the piles', a face-up stock's, the store's."""
        return self.view.exposed

    @property
    def stock(self) -> tuple[Card | None, ...]:
        """The stock from its top, with ``None`` for each card not yet seen."""
        return self.view.stock

    @property
    def waste(self) -> Pile:
        """The waste from the bottom, so ``waste[-1]`` is its top. With several, use ``piles``."""
        return self.view.waste

    @property
    def piles(self) -> tuple[Pile, ...]:
        """The wastes or columns from the left, each from its bottom."""
        return self.view.piles

    @property
    def stored(self) -> Card | None:
        """The card in the store, if there is one."""
        return self.view.stored

    @property
    def discard(self) -> Pile:
        """The removed cards, in the order of removal."""
        return self.view.discard

    @property
    def pass_number(self) -> int:
        """Which pass through the stock this is, from 1."""
        return self.view.pass_number

    @property
    def score(self) -> int:
        """5 a removal, plus a bonus for each row emptied."""
        return self.view.score

    @property
    def history(self) -> Moves:
        """The moves that led here."""
        with self.lock:
            return Moves(self._timeline.line[: self._timeline.at])

    @property
    def views(self) -> tuple[View, ...]:
        """The view before each move of ``history``, and then the present one."""
        with self.lock:
            return (*self._timeline.views[: self._timeline.at], self.view)

    @property
    def assisted(self) -> bool:
        """Whether this deal has had an undo, a hint, the solver or a second try.

        A game that is loaded with moves already made has it too, since no save says how they were
        found. It can be set, but not cleared. Looking back over a finished game does not set it.
        """
        return self._timeline.assisted

    @assisted.setter
    def assisted(self, value: bool) -> None:
        with self.lock:
            if self.assisted and not value:
                raise ValueError("a game that has been assisted stays so")
            if value and not self._timeline.helped:
                self._timeline.assisted = self._timeline.helped = True
                self._observers.notify(self, boards_only=True)

    def observe(self, callback: Callable[[Game], object]) -> None:
        """Call ``callback(game)`` after each ``play``, undo, redo or new deal, clicks included."""
        if not callable(callback):
            raise TypeError(f"observe takes a function of the game, not {quote(callback)}")
        with self.lock:
            self._observers.add(callback)

    def unobserve(self, callback: Callable[[Game], object]) -> None:
        """Stop calling a callback."""
        with self.lock:
            self._observers.remove(callback)

    # Moves

    def play(self, move: MovesLike | Line | Callable[[View], MoveLike], *more: MoveLike) -> None:
        """Play a move such as ``"6h 7s"``, ``"Kd"``, ``"draw"`` or ``"store 6c"``, or several.

        Several come as a list, a ``Path``, text with commas, lines, bullets or step numbers, or
        what ``solve`` returns. A strategy plays to the end. If any move is illegal, none is played.

        Raises:
            IllegalMoveError: with the rule that the move breaks.
            InvalidMoveError: if the text is not a move.
        """
        with self.lock:
            timeline = self._timeline
            if type(move) is Move and not more:
                timeline.play([move])
            elif callable(move) and not more:
                if not self.legal_moves:
                    raise IllegalMoveError(f"the game is over: it is {self.status}")
                timeline.play_advice(_line_of(move, self.copy()))
            elif isinstance(line := getattr(move, "moves", None), Moves) and not more:
                if not line and self.status != "won":
                    raise IllegalMoveError(f"there are no moves to play. {move!r}")
                timeline.play_advice(list(line))
            elif moves := read_line([move, *more] if more else move, timeline.views[0].rules.size):  # type: ignore[list-item,arg-type]
                timeline.play(moves)
            else:
                return
            self._observers.notify(self)

    def remove(self, card: str, other: str | None = None) -> None:
        """Remove two cards that pair, or one that goes alone, as a king does."""
        self.play(as_move([card] if other is None else [card, other], self.rules.size))

    def draw(self) -> None:
        """Turn the stock's top card, or three where the rules say so."""
        self.play(DRAW)

    def redeal(self) -> None:
        """Turn the waste over, unshuffled, to be the stock again."""
        self.play(REDEAL)

    def undo(self, steps: int = 1) -> None:
        """Take back moves. ``redo`` can replay them until another move is played."""
        self._step(-whole_number("steps", steps, least=0))

    def redo(self, steps: int = 1) -> None:
        """Replay moves that ``undo`` or ``restart`` took back."""
        self._step(whole_number("steps", steps, least=0))

    def restart(self) -> None:
        """Go back to the start of this deal. ``redo`` can replay the moves."""
        with self.lock:
            self._step(-self._timeline.at)

    def _step(self, steps: int) -> None:
        with self.lock:
            self._timeline.step(steps)
            self._observers.notify(self)

    def new_deal(
        self,
        name: SeedLike | None = None,
        /,
        *,
        seed: SeedLike | None = None,
        deal: DealLike | None = None,
        rules: Rules | str | None = None,
    ) -> None:
        """Deal again in place, so boards and variables follow. The rules stay unless given."""
        self._switch(_timeline_for(name, seed, deal, rules, self.rules))

    def _switch(self, timeline: Timeline) -> None:
        with self.lock:
            old, self._timeline = self._timeline, timeline
            if (old.line or old.assisted) and not timeline.line and old.layout == timeline.layout:
                timeline.assisted = True
            self._observers.notify(self)

    # Copies and files

    def copy(self) -> Game:
        """An independent game with the same deal, moves and redo list, and no observers."""
        game = type(self).__new__(type(self))
        with self.lock:
            vars(game).update(vars(self))
            game._begin(self._timeline.copy())
        return game

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> Game:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        with self.lock:
            return saving.to_document(self._timeline)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._begin(saving.from_document(state, "the pickled game"))

    def save(self, path: PathLike) -> None:
        """Write the game as JSON. It replaces only another save, and never in part."""
        saving.write(self.__getstate__(), path)

    @constructor
    def load(cls, path: PathLike) -> Game:
        """Open a saved game, or a file that holds a code, replaying its moves through the rules.

        Raises:
            InvalidSaveError: with what is wrong and where.
        """
        return cls._of(saving.read(path))

    def to_code(self) -> str:
        """The game as one line of letters and digits, for a chat message. It holds the deal."""
        return saving.to_code(self.__getstate__())

    @constructor
    def from_code(cls, code: str) -> Game:
        """Restore a game from ``to_code``'s text."""
        return cls._of(saving.from_code(code))

    def picture(self, mark: CardsLike = (), theme: str = "egypt") -> Picture:
        """A still picture with some cards marked. ``.save(path)`` writes SVG, PNG or PDF."""
        return self.view.picture(mark, theme)

    def __str__(self) -> str:
        return str(self.view)

    def __repr__(self) -> str:
        name = "typed" if self.seed is None else f"seed {self.seed!r}"
        name += f" ({PICKED})" if self.winnable_only else ""
        return f"<Game: {name}, {self.rules}, {self.status} after {self._timeline.at} moves>"

    def _repr_svg_(self) -> str:
        return self.picture().svg

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.picture()._repr_mimebundle_()


def _seeded(seed: Seed, rules: Rules, winnable_only: bool = False) -> Timeline:
    layout = Layout.of_deal(shuffled(rules.size.deck, first_state(seed)), rules.size)
    return Timeline.of(layout, rules, seed, winnable_only)


def _line_of(strategy: Callable[[View], MoveLike], trial: Game) -> list[Move]:
    """The moves with which a strategy finishes a game."""
    start, last_active = len(trial.history), trial.pass_number
    while trial.legal_moves:
        move = as_move(strategy(trial.view), trial.rules.size)
        trial.play(move)
        if move.cards:
            last_active = trial.pass_number
        elif trial.rules.passes is None and trial.pass_number > last_active + IDLE_PASSES:
            raise IllegalMoveError(f"the strategy only drew and redealt for {IDLE_PASSES} passes")
    return list(trial.history[start:])


def picked_game(
    seed: Seed, rules: Rules, winnable_only: bool, difficulty: str | None = None
) -> Game:
    """A seed's game, marked with what it was chosen for: being winnable, a grade, or both."""
    timeline = _seeded(seed, rules, winnable_only)
    timeline.difficulty = difficulty
    return Game._of(timeline)


def game_from(start: View, order: Cards) -> Game:
    """A game that starts at a view, with its unseen cards in this order."""
    return Game._of(Timeline(start, order))


def first_view(deal: Sequence[Card], rules: Rules) -> View:
    """``Game(deal=deal, rules=rules).view``, quickly, for cards that are known to be the deck."""
    return opening(Layout.of_deal(deal, rules.size), rules)


def read_name(name: SeedLike | None, seed: SeedLike | None, rules: Rules | str | None) -> DealName:
    """What the first argument of a game or a board says, with its ``seed`` and ``rules``."""
    given = None if rules is None else as_rules(rules)
    if isinstance(name, os.PathLike) or isinstance(seed, os.PathLike):
        raise TypeError("a file is not a seed: use Game.load(path) for a save, or deal=path")
    if isinstance(name, str):
        named = read_first_argument(name, given.size if given else FULL)
    else:
        named = DealName(None, None if name is None else as_seed(name))
    if named.seed is not None and seed is not None:
        raise ValueError("the seed is given twice")
    if named.rules and given and named.rules != given:
        raise ValueError(f"{quote(name)} names other rules than rules={rules_source(given)}")
    seed = named.seed if seed is None else seed
    return DealName(
        named.rules or given, None if seed is None else as_seed(seed), named.winnable_only
    )


def _timeline_for(
    name: SeedLike | None,
    seed: SeedLike | None,
    deal: DealLike | None,
    rules: Rules | str | None,
    usual: Rules,
) -> Timeline:
    rules, seed, winnable_only = read_name(name, seed, rules)
    rules = rules or usual
    if deal is not None:
        if seed is not None:
            raise ValueError("give a seed or a deal, not both")
        return Timeline.of(Layout.of_deal(read_deal(deal, rules.size), rules.size), rules)
    return _seeded(as_seed(seed), rules, winnable_only)


def view_of(game: Game | View) -> View:
    """Accept a game, a board or a view wherever only the player's knowledge may be used."""
    view = game if isinstance(game, View) else getattr(getattr(game, "game", game), "view", None)
    if not isinstance(view, View):
        raise TypeError(f"expected a Game or its view, not {type(game).__name__}")
    return view


def view_for_help(game: Game | View) -> View:
    """``view_of``, for what shows a chance to win or a best move. A game in play is then helped."""
    view, game = view_of(game), getattr(game, "game", game)
    if isinstance(game, Game):
        mark_helped(game)
    return view
