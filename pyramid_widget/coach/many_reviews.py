"""Many games reviewed together: a player's accuracy over time, and the mistakes that recur."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import singledispatch
from html import escape
from itertools import islice, starmap
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from ..common.messages import progress_bar, whole_number
from ..common.plotting import GOLD, LAPIS, axes
from ..common.proportions import percent
from ..common.seeds import Seed
from ..game import Game, Move, retry_from, view_for_help
from .facts import KINDS
from .reviews import Review, accuracy_of, review_game, step_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

#: With more games than this to review, other processes repay their start.
_FEW_GAMES = 24
#: The trend sets so many of the last games against as many before them.
RECENT = 10


class Figures(NamedTuple):
    """What is kept of a game's review. It is plain data, so that a journal can store it."""

    seed: Seed | None
    rules: str
    status: str
    moves: int
    choices: int
    opening: float
    cost: float
    luck: float
    #: For each mistake, its move's number, its kind and its cost.
    mistakes: Sequence[tuple[int, str, float]]

    @property
    def accuracy(self) -> float | None:
        """As ``Review.accuracy``."""
        return accuracy_of(len(self.mistakes), self.choices)


def figures_of(game: Game) -> Figures:
    """Review a game, and keep the figures."""
    found = review_game(game, progress=False)
    steps = found.steps
    return Figures(
        game.seed,
        str(game.rules),
        game.status,
        len(steps),
        sum(step.real_choice for step in steps),
        found.opening,
        sum(step.cost for step in steps),
        sum(step.luck for step in steps),
        [(number, step.kind, step.cost) for number, step in enumerate(steps, 1) if step.kind],
    )


@dataclass
class Collection:
    """Games in the order played, each as a function that gives it."""

    games: list[Callable[[], Game]]
    #: By a game's index, its figures if they are known already.
    known: dict[int, Figures] = field(default_factory=dict)
    #: This is given all the figures once there are new ones, even after an interrupt.
    keep: Callable[[dict[int, Figures]], object] | None = None


@singledispatch
def collection_of(games: object) -> Collection:
    """The games of a list. A journal and ``Runs`` register their own ways."""
    if isinstance(games, Collection):
        return games
    copies = []
    for each in games if isinstance(games, Iterable) and not isinstance(games, str) else [games]:
        game = getattr(each, "game", each)
        if not isinstance(game, Game):
            raise TypeError(
                "review needs a Game, a list of games, a Journal or what simulate returns, "
                f"not {type(game).__name__}: it goes through the moves"
            )
        view_for_help(game)
        copies.append(game.copy())
    return Collection([game.copy for game in copies])


class Mistake(NamedTuple):
    """A mistake, with a copy of its game just before it. It shows itself as a picture."""

    game: Game
    move: Move
    better: Move | None
    cost: float
    kind: str
    remark: str

    def __repr__(self) -> str:
        return f"{self.game}\nMove {len(self.game.history) + 1}, {self.move}. {self.remark}"

    def _repr_html_(self) -> str:
        words = f"Move {len(self.game.history) + 1}, {self.move} ({self.kind}). {self.remark}"
        picture = self.game.picture(mark=self.move.cards).svg
        return f"<div style='max-width:34em'>{picture}<p>{escape(words)}</p></div>"


class Mistakes(list[Mistake]):
    """What ``worst`` returns."""

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self)) or "There is no mistake to show."

    def _repr_html_(self) -> str:
        return "".join(each._repr_html_() for each in self) or f"<p>{self!r}</p>"


def _pooled(games: Sequence[Figures]) -> float | None:
    return accuracy_of(sum(len(g.mistakes) for g in games), sum(g.choices for g in games))


class Reviews:
    """What ``review`` found in many games. Its totals are those of their single reviews."""

    def __init__(self, games: Sequence[Callable[[], Game]], figures: Sequence[Figures]) -> None:
        self._games, self._figures = games, figures

    def __len__(self) -> int:
        return len(self._figures)

    @property
    def accuracy(self) -> float | None:
        """The share of all the real choices that had no mistake; ``None`` if there were none."""
        return _pooled(self._figures)

    @property
    def trend(self) -> tuple[float | None, float | None]:
        """The accuracy of the ten games before the last ten, and then that of the last ten."""
        return _pooled(self._figures[-2 * RECENT : -RECENT]), _pooled(self._figures[-RECENT:])

    @property
    def commonest(self) -> tuple[str, int] | None:
        """The commonest kind of mistake and its count, if there was any."""
        counts = Counter(kind for game in self._figures for _, kind, _ in game.mistakes)
        return counts.most_common(1)[0] if counts else None

    def to_frame(self) -> pd.DataFrame:
        """A row a game, with its ``accuracy``, ``mistakes``, ``cost`` and ``luck`` among others."""
        import pandas as pd

        rows = [(*game[:-1], len(game.mistakes), game.accuracy) for game in self._figures]
        frame = pd.DataFrame(rows, columns=[*Figures._fields, "accuracy"])
        return frame.astype({"accuracy": float}).rename_axis("game")

    def by_kind(self) -> pd.DataFrame:
        """For each kind of mistake, commonest first: how many there were, and their total cost."""
        import pandas as pd

        rows = []
        for kind in KINDS:
            costs = [cost for game in self._figures for _, k, cost in game.mistakes if k == kind]
            rows.append((kind, len(costs), float(sum(costs))))
        frame = pd.DataFrame(rows, columns=["kind", "mistakes", "cost"])
        return frame.set_index("kind").sort_values("mistakes", ascending=False, kind="stable")

    def mistakes(self, kind: str | None = None) -> Iterator[Mistake]:
        """Every mistake, or those of one kind, costliest first. One made twice comes once."""
        if kind is not None and kind not in KINDS:
            raise ValueError(f"kind must be one of {', '.join(map(repr, KINDS))}")
        found = [
            (-cost, index, number, each)
            for index, game in enumerate(self._figures)
            for number, each, cost in game.mistakes
            if kind in (None, each)
        ]
        seen = set()
        for _, index, number, each in sorted(found):
            game = self._games[index]()
            before, after = game.views[number - 1 : number + 1]
            move = game.history[number - 1]
            if (before, move) not in seen:
                seen.add((before, move))
                step = step_of(before, move, after, losing=True)
                position = retry_from(game, number - 1)
                yield Mistake(position, move, step.better, step.cost, each, step.remark)

    def worst(self, n: int = 5, kind: str | None = None) -> Mistakes:
        """The costliest mistakes, as positions to look at.

        Each has the ``game`` before it, the ``move``, the ``better`` move, the ``cost``, the
        ``kind`` and a ``remark``.
        """
        return Mistakes(islice(self.mistakes(kind), whole_number("n", n)))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Each game's accuracy in the order played, and that of the last ten games together."""
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        ax, games = axes(ax), self._figures
        numbers = range(1, len(games) + 1)
        together = [_pooled(games[max(n - RECENT, 0) : n]) for n in numbers]
        alone, recent = (
            [float("nan") if share is None else share for share in shares]
            for shares in ([game.accuracy for game in games], together)
        )
        ax.plot(numbers, alone, "o", color=GOLD, markersize=4, label="one game", clip_on=False)
        ax.plot(numbers, recent, color=LAPIS, label="the last ten together", clip_on=False)
        ax.set(xlabel="game", ylabel="real choices made without a mistake", ylim=(0, 1.02))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.legend(frameon=False, ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
        return ax

    def __repr__(self) -> str:
        games, commonest = self._figures, self.commonest
        if not games:
            return "There is no finished game to review."
        won = sum(game.status == "won" for game in games)
        start = f"{len(games):,} {'games' if games[1:] else 'game'}, {won:,} won."
        if self.accuracy is None:
            return f"{start} No move was a real choice, so there is no accuracy to give."
        mistakes, choices = sum(len(g.mistakes) for g in games), sum(g.choices for g in games)
        sound = f"{choices - mistakes:,} of {choices:,} real choices had no mistake"
        lines = [f"{start} Accuracy {percent(self.accuracy)}: {sound}."]
        if commonest:
            kind, count = commonest
            lines.append(f"The commonest mistake, {count:,} of {mistakes:,}: {kind}. {KINDS[kind]}")
        return "\n".join(lines)


def _figures(index: int, game: Game) -> tuple[int, Figures]:
    return index, figures_of(game)


def _worked_out(games: Collection, wanted: list[int]) -> Iterator[tuple[int, Figures]]:
    tasks = ((index, games.games[index]()) for index in wanted)
    if len(wanted) <= _FEW_GAMES or sys.platform == "emscripten":
        yield from starmap(_figures, tasks)
        return
    from joblib import Parallel, cpu_count, delayed

    yield _figures(*next(tasks))  # so that each process need not compile for itself
    workers = Parallel(min(cpu_count(), 4), return_as="generator_unordered")
    yield from workers(starmap(delayed(_figures), tasks))


def review_many(games: object, progress: bool) -> Reviews:
    """Review those games whose figures are not known yet."""
    collection = collection_of(games)
    found, count = dict(collection.known), len(collection.games)
    wanted = [index for index in range(count) if index not in found]
    try:
        with progress_bar("review", len(wanted), "games", progress) as bar:
            for index, figures in _worked_out(collection, wanted):
                found[index] = figures
                bar.update()
    finally:
        if collection.keep and len(found) > len(collection.known):
            collection.keep(found)
    return Reviews(collection.games, [found[index] for index in range(count)])


@overload
def review(game: Game, *, progress: bool = True) -> Review: ...
@overload
def review(game: object, *, progress: bool = True) -> Any: ...
def review(game: object, *, progress: bool = True) -> Review | Reviews:
    """Was it me or the cards? Give each move's cost, and the luck of each card turned.

    Moves are judged by ``rank_moves``, on what the player knew, so following hints costs nothing.
    Only a lost game's stock is looked at, to say where the last win went. The review of a game
    that is still in play counts as help.

    Args:
        game: a game, for a ``Review``; or for ``Reviews`` a list of games, a ``Runs`` of up to
            2,000, or a ``Journal``, whose finished games are each reviewed once and for all.
        progress: show a progress bar once it has taken a second.

    >>> game = Game.from_position("4 / 6 7", stock="9")
    >>> game.play("draw")
    >>> review(game).steps[0].remark
    'No move was better on what you knew.'
    """
    one = getattr(game, "game", game)
    return review_game(one, progress) if isinstance(one, Game) else review_many(game, progress)
