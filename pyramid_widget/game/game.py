"""The game: a deal, the moves made so far, and who is watching."""

from __future__ import annotations

import threading
import warnings
import weakref
from collections.abc import Callable, Iterable
from typing import Any

from .cards import DECK, Card, Pile
from .errors import IllegalMoveError, quote
from .layout import Layout
from .moves import DRAW, REDEAL, Move, MoveLike, Moves, read_line
from .refusals import why_not
from .rules import PRESETS, Rules, as_rules, whole_number
from .shuffle import Seed, SeedLike, as_seed, first_state, shuffled
from .text import saving
from .text.files import PathLike
from .text.positions import CardsLike, RowsLike, read_position
from .text.typed_deals import DealLike, read_deal
from .view import Status, View, advance, opening, with_glimpse


class Game:
    """A game of Pyramid, which alone enforces the rules.

    Args:
        seed: a whole number or any text, which gives the same deal for ever. With neither
            ``seed`` nor ``deal``, a fresh seed is picked and kept.
        deal: 52 cards as text, a sequence or a ``Path``: the pyramid from its apex, then the
            stock from its top.
        rules: ``"classic"``, ``"casual"``, ``"traditional"``, ``"microsoft"`` or a ``Rules``.
    """

    def __init__(
        self,
        seed: SeedLike | None = None,
        *,
        deal: DealLike | None = None,
        rules: Rules | str = "classic",
    ) -> None:
        self._wire()
        self._start(_dealt(seed, deal, as_rules(rules)))

    @classmethod
    def from_position(
        cls,
        pyramid: RowsLike,
        *,
        waste: CardsLike = "",
        stock: CardsLike = "",
        rules: Rules | str = "classic",
        pass_number: int = 1,
        shuffle: SeedLike | None = None,
    ) -> Game:
        """Set up an endgame. Cards that it does not name are in the discard.

        ``pyramid`` is its rows from the apex, with ``/`` between them and ``.`` for a gap;
        ``waste`` runs from the bottom and ``stock`` from the top. Suits may be left out.
        The stock counts as unseen unless ``pass_number`` is past 1. Give ``shuffle`` a seed to
        put the stock in an order that nobody has read.

        >>> Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9").legal_moves
        ('4d 9c', '4d 9d', 'draw')
        """
        rules = as_rules(rules)
        layout = read_position(pyramid, waste, stock, pass_number, rules)
        if shuffle is not None:
            order = shuffled(layout.stock, first_state(as_seed(shuffle)))
            layout = layout._replace(stock=tuple(order))
        return cls._restore(saving.Record(rules, None, layout))

    def _wire(self) -> None:
        # Boards may run on other threads; they hold this lock while they read and publish.
        self._lock = threading.RLock()
        self._watchers: list[weakref.WeakMethod[Callable[[], None]]] = []
        self._deals = 0

    def _start(self, record: saving.Record) -> None:
        """Become the recorded game. Its moves must be legal."""
        self._seed = record.seed
        self._layout = record.layout
        first = opening(record.layout, record.rules, record.winnable_only)
        self._line = list(record.moves + record.undone)
        self._views = [first, *self._follow(first, self._line)]
        self._at = len(record.moves)
        self._fewest_unseen = min(
            self._views[-1]._unseen.bit_count(), len(record.layout.stock) - record.seen
        )
        self._deals += 1
        self._rewinds = 0

    @classmethod
    def _restore(cls, record: saving.Record) -> Game:
        game = cls.__new__(cls)
        game._wire()
        game._start(record)
        return game

    def _record(self) -> saving.Record:
        with self._lock:
            return saving.Record(
                self.rules,
                self._seed,
                self._layout,
                tuple(self._line[: self._at]),
                tuple(self._line[self._at :]),
                len(self._layout.stock) - self._fewest_unseen,
                self.winnable_only,
            )

    def _replace(self, record: saving.Record) -> None:
        with self._lock:
            self._start(record)
            self._changed()

    def _watch(self, method: Callable[[], None]) -> None:
        """Call a bound method after every change, without keeping its object alive."""
        with self._lock:
            self._unwatch(method)
            self._watchers.append(weakref.WeakMethod(method))

    def _unwatch(self, method: Callable[[], None]) -> None:
        with self._lock:
            self._watchers = [ref for ref in self._watchers if ref() not in (None, method)]

    def _changed(self) -> None:
        failure = None
        for ref in tuple(self._watchers):
            try:
                if method := ref():
                    method()
            except Exception as error:  # one board's observer must not leave another stale
                failure = failure or error
        if failure:
            raise failure

    # The position

    @property
    def view(self) -> View:
        """What a fair player knows now."""
        with self._lock:
            return with_glimpse(self._views[self._at], self._fewest_unseen)

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.view.rules

    @property
    def seed(self) -> Seed | None:
        """The seed that names this deal; ``None`` for a typed deal or a position."""
        return self._seed

    @property
    def deal(self) -> Pile | None:
        """All 52 cards as dealt, *the hidden stock included*; ``None`` for a position."""
        cards = self._layout.deal()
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
        """The seven rows from the apex, with ``None`` where a card has gone."""
        return self.view.pyramid

    @property
    def exposed(self) -> Pile:
        """The cards free to play: the pyramid's, then the waste's top, then a face-up stock's."""
        return self.view.exposed

    @property
    def stock(self) -> tuple[Card | None, ...]:
        """The stock from its top, with ``None`` for each card not yet seen."""
        return self.view.stock

    @property
    def waste(self) -> Pile:
        """The waste from the bottom, so ``waste[-1]`` is its top."""
        return self.view.waste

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
        with self._lock:
            return Moves(self._line[: self._at])

    # Moves

    def play(self, move: MoveLike | Iterable[MoveLike], *more: MoveLike) -> None:
        """Play a move such as ``"6h 7s"``, ``"Kd"``, ``"draw"`` or ``"redeal"``, or several.

        Several come as a list or as text with commas. If any is illegal, none is played.

        Raises:
            IllegalMoveError: with the rule that the move breaks.
            InvalidMoveError: if the text is not a move.
        """
        moves = read_line([move, *more] if more else move)  # type: ignore[list-item]
        with self._lock:
            views = self._follow(self._views[self._at], moves)
            if not views:
                return
            self._line[self._at :] = moves
            self._views[self._at + 1 :] = views
            self._at += len(moves)
            self._fewest_unseen = min(self._fewest_unseen, views[-1]._unseen.bit_count())
            self._changed()

    def _follow(self, view: View, moves: list[Move]) -> list[View]:
        """The view after each move of a line, without playing it."""
        views = []
        for number, move in enumerate(moves, 1):
            if move not in view.legal_moves:
                which = f"move {number} ({move}): " if len(moves) > 1 else ""
                raise IllegalMoveError(which + why_not(view, move))
            view = advance(view, move, self._layout.stock)
            views.append(view)
        return views

    def remove(self, card: str, other: str | None = None) -> None:
        """Remove two cards that total 13, or one king."""
        self.play(Move([card] if other is None else [card, other]))

    def draw(self) -> None:
        """Turn the stock's top card onto the waste."""
        self.play(DRAW)

    def redeal(self) -> None:
        """Turn the waste over, unshuffled, to be the stock again."""
        self.play(REDEAL)

    def undo(self, steps: int = 1) -> None:
        """Take back moves. ``redo`` can replay them until another move is played."""
        self._step(-whole_number("steps", steps, least=0), "undo")

    def redo(self, steps: int = 1) -> None:
        """Replay moves that ``undo`` or ``restart`` took back."""
        self._step(whole_number("steps", steps, least=0), "redo")

    def restart(self) -> None:
        """Go back to the start of this deal. ``redo`` can replay the moves."""
        with self._lock:
            self._step(-self._at, "undo")

    def _step(self, steps: int, verb: str) -> None:
        with self._lock:
            room = self._at if verb == "undo" else len(self._line) - self._at
            if abs(steps) > room:
                raise IllegalMoveError(
                    f"cannot {verb} {abs(steps)} moves, only {room}"
                    if room
                    else f"there is no move to {verb}"
                )
            self._at += steps
            self._rewinds += steps < 0
            self._changed()

    def new_deal(
        self,
        seed: SeedLike | None = None,
        *,
        deal: DealLike | None = None,
        rules: Rules | str | None = None,
    ) -> None:
        """Deal again in place, so boards and variables follow. The rules stay unless given."""
        self._replace(_dealt(seed, deal, self.rules if rules is None else as_rules(rules)))

    # Copies and files

    def copy(self) -> Game:
        """An independent game with the same deal, moves and redo list, and no boards."""
        game = type(self).__new__(type(self))
        with self._lock:
            vars(game).update(vars(self), _line=list(self._line), _views=list(self._views))
        game._wire()
        return game

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return saving.to_document(self._record())

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._wire()
        self._start(saving.from_document(state, "the pickled game"))

    def save(self, path: PathLike) -> None:
        """Write the game as JSON. If that fails, a file already there stays whole."""
        saving.write(self._record(), path)

    @classmethod
    def load(cls, path: PathLike) -> Game:
        """Open a saved game, replaying its moves through the rules.

        Raises:
            InvalidSaveError: with what is wrong and where.
        """
        return cls._restore(saving.read(path))

    def to_code(self) -> str:
        """The game as one line of letters and digits, for a chat message. It holds the deal."""
        return saving.to_code(self._record())

    @classmethod
    def from_code(cls, code: str) -> Game:
        """Restore a game from ``to_code``'s text."""
        return cls._restore(saving.from_code(code))

    def __str__(self) -> str:
        return str(self.view)

    def __repr__(self) -> str:
        name = "typed" if self._seed is None else f"seed {self._seed!r}"
        return f"<Game: {name}, {self.rules}, {self.status} after {self._at} moves>"

    def _repr_svg_(self) -> str:
        return self.view._repr_svg_()


def _dealt(seed: SeedLike | None, deal: DealLike | None, rules: Rules) -> saving.Record:
    if deal is None:
        seed = as_seed(seed)
        _warn_if_misplaced(str(seed))
        return saving.Record(rules, seed, Layout.of_deal(shuffled(DECK, first_state(seed))))
    if seed is not None:
        raise ValueError("give a seed or a deal, not both")
    return saving.Record(rules, None, Layout.of_deal(read_deal(deal)))


def _warn_if_misplaced(seed: str) -> None:
    """Any text is a seed, so another argument given in its place would pass unnoticed."""
    if seed in PRESETS:
        meant = f"rules={seed!r}"
    elif seed.startswith("pyramid1x"):
        meant = "Game.from_code(...)"
    elif len(seed.split()) >= 52:
        meant = "deal=..."
    else:
        return
    warnings.warn(f"{quote(seed)} is being used as a seed: did you mean {meant}?", stacklevel=4)


def view_of(game: Game | View) -> View:
    """Accept a game, a board or a view wherever only the player's knowledge may be used."""
    view = game if isinstance(game, View) else getattr(getattr(game, "game", game), "view", None)
    if not isinstance(view, View):
        raise TypeError(f"expected a Game or its view, not {type(game).__name__}")
    return view
