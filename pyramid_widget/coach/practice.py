"""Puzzles: positions in which a tempting move is much worse than the best."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice

from .. import solver
from ..common.messages import whole_number
from ..common.seeds import Seed, SeedLike, as_seed, series_seed
from ..game import (
    FULL,
    Card,
    Game,
    Move,
    MoveLike,
    Moves,
    Rules,
    View,
    as_rules,
)
from .facts import OTHER, fact_for
from .judge import Worth, harmless_move, past_a_king, worths_of
from .many_reviews import Reviews, review_many
from .reasons import better_than, is_tempting, sentence

#: A tempting move is at least so much worse than the best, and a right one at most so much.
TRAP, CLOSE = Fraction(15, 100), Fraction(2, 100)
MOST_PUZZLES = 200
#: The puzzles of a series take turns to have at most these shares of the cards left to clear.
_SIZES = Fraction(2, 7), Fraction(3, 7), Fraction(4, 7), Fraction(5, 14), Fraction(5, 7)
#: The limits of the exact search. They are the same without numba, so that the puzzles are too.
_NODES, _MOST_UNSEEN = 1500, 8
#: How many deals it tries for a puzzle: of a kind that is not the commonest so far, and at all.
_CHOOSY, _MOST_DEALS = 6, 1500
#: How many puzzles from rules a drill looks through.
_MOST_FRESH = 10


@dataclass(frozen=True, repr=False)
class Check:
    """What ``Puzzle.check`` says. It is true when the move is right.

    Attributes:
        right: whether the move is within 2 points of the best.
        chance: the chance to win after the move.
        best_chance: the same after the best move.
        reason: why, with both chances.
        cards: the cards that ``reason`` names.
    """

    right: bool
    chance: float
    best_chance: float
    reason: str
    cards: tuple[Card, ...]

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return f"{'Right' if self.right else 'Wrong'}. {self.reason}"


class Puzzle:
    """A position with a trap in it. It shows itself without its answer.

    Attributes:
        game: the position, with a stock that is a fair shuffle of the unseen cards.
        view: what the player sees there, which stays as it is if ``game`` is played on.
        best: the moves that are right.
        tempting: a move that is at least 15 points worse.
        exact: whether its chances are exact, and not estimates.
    """

    def __init__(
        self, game: Game, tempting: Move | None = None, worths: tuple[Worth, ...] = ()
    ) -> None:
        self.game, self.view = game, game.view
        self._worths = worths = worths or worths_of(self.view)
        # An estimate that only sampling puts behind may be as good, and so is never called wrong.
        wrong = [w for w in worths if w.is_behind and worths[0].chance - w.chance > CLOSE]
        self.best = Moves(worth.move for worth in worths if worth not in wrong)
        self.exact = all(worth.exact for worth in worths)
        self._trap = self._worth(tempting) if tempting else _trap_in(self.view, worths)
        self.tempting = self._trap.move

    @property
    def kind(self) -> str:
        """The kind of mistake that the tempting move is."""
        return better_than(self.view, self._worths, self._trap).kind

    def _worth(self, move: MoveLike) -> Worth:
        played = self.view.sample_game(0)
        played.play(Move(move))  # so that an illegal move is refused in the usual words
        return next(worth for worth in self._worths if worth.move == played.history[0])

    def check(self, move: MoveLike) -> Check:
        """Say whether a move is right, with the reason and both chances.

        Raises:
            IllegalMoveError: if the move cannot be played there.
        """
        worth, best = self._worth(move), self._worths[0]
        right = worth.move in self.best
        others = tuple(each for each in self._worths if each is not worth)
        if right:
            how = "among the best" if self.best[1:] else "best"
            better = better_than(self.view, (worth, *others), self._trap)
            words = sentence("{} is {}{}", better.subject, how, better.why)
        else:
            better = better_than(self.view, self._worths, worth)
            words = sentence("{} is better{}", better.subject, better.why)
        return Check(right, float(worth.chance), float(best.chance), *words)

    def __repr__(self) -> str:
        return f"{self.view}\nWhich move is best?"

    def _repr_svg_(self) -> str:
        return self.view.picture().svg


def _trap_in(view: View, worths: tuple[Worth, ...]) -> Worth:
    """The worst of the moves that tempt most: pairs, then storing a pile's card, then any."""
    traps = [worth for worth in worths if worths[0].chance - worth.chance >= TRAP] or worths
    return max(
        traps,
        key=lambda w: (w.move.kind == "remove", is_tempting(view, w.move), -w.chance),
    )


def _exact_worths(view: View) -> tuple[Worth, ...]:
    """Best first, or none if a short search does not settle them."""
    chances = solver.exact_chances(view, _NODES) or {}
    best = max(chances.values(), default=0)
    worths = (Worth(move, chance, 0, chance < best) for move, chance in chances.items())
    return tuple(sorted(worths, key=lambda worth: -worth.chance))


def _puzzle_at(game: Game, choosy: bool) -> Puzzle | None:
    """The position as a puzzle, if one of its pairs is a trap."""
    view = game.view
    has_pair = any(move.kind == "remove" for move in view.legal_moves)
    if harmless_move(view) or not has_pair or len(view.unseen) > _MOST_UNSEEN:
        return None
    worths = _exact_worths(view)
    traps = [worth.move for worth in worths if worths[0].chance - worth.chance >= TRAP]
    if choosy and game.seed is not None and view.unseen:
        # A small game's opening is for its tree, which is worth drawing only if chance has a say.
        fits = bool(traps) and worths[0].chance < 1
    else:
        fits = any(move.kind == "remove" for move in traps)
    return Puzzle(game, worths=worths) if fits else None


def _positions(rules: Rules, seed: Seed, most_left: Fraction) -> Iterator[Game]:
    """A small game's opening past any kings; or else positions along the solver's win."""
    game = Game(seed=seed, rules=rules)
    if rules.size != FULL and len(game.view.unseen) <= _MOST_UNSEEN:
        while (king := harmless_move(game.view)) and king.cards:
            game.play(king)
        yield game
        return
    solved = game.copy()
    solved.play(solver.solve(solved, max_nodes=_NODES).moves)
    for view in solved.views[:-1]:
        if view.cards_left <= most_left * game.view.cards_left:
            yield view.sample_game(seed)


def _from_rules(rules: Rules, seed: Seed) -> Iterator[Puzzle]:
    kinds, seen, number = Counter[str](), set(), 0
    while True:
        size, passed_over = _SIZES[kinds.total() % len(_SIZES)], list[tuple[Puzzle, str]]()
        for tried in range(_MOST_DEALS):
            size = size if tried < _MOST_DEALS // 4 else Fraction(1)
            number += 1
            games = _positions(rules, series_seed(seed, number), size)
            puzzle = next(filter(None, (_puzzle_at(game, size < 1) for game in games)), None)
            if puzzle and puzzle.game.view.key not in seen:
                passed_over.append((puzzle, _rough_kind(puzzle)))
                is_fresh = kinds[passed_over[-1][1]] < max(kinds.values(), default=1)
                if is_fresh or len(passed_over) == _CHOOSY:
                    break
        if not passed_over:
            return
        puzzle, kind = passed_over[-1]
        kinds[kind] += 1
        seen.add(puzzle.game.view.key)
        yield puzzle


def _rough_kind(puzzle: Puzzle) -> str:
    """Its kind without asking the judge, whose effort depends on the machine."""
    fact = fact_for(puzzle.game.view, puzzle.best[0], puzzle.tempting, lambda *_: True, False)
    return fact.kind if fact else OTHER


def from_mistakes(reviews: Reviews, kind: str | None = None) -> Iterator[Puzzle]:
    """The mistakes that make puzzles, costliest first."""
    for mistake in reviews.mistakes(kind):
        if mistake.cost < TRAP:
            return
        view = mistake.game.view
        while past := past_a_king(view):
            view = past[1]
        game = view.sample_game(0)
        worths = worths_of(game.view)
        [played] = [worth for worth in worths if worth.move == mistake.move]
        if played.is_behind and worths[0].chance - played.chance >= TRAP:
            yield Puzzle(game, mistake.move)


def drill(
    reviews: Reviews, kind: str, rules: Rules, is_new: Callable[[Puzzle], bool]
) -> list[Puzzle]:
    """Up to five new puzzles of a kind: the player's own mistakes, and then fresh positions."""
    fresh = islice(_from_rules(rules, as_seed(None)), _MOST_FRESH)
    found = chain(from_mistakes(reviews, kind), (each for each in fresh if each.kind == kind))
    return list(islice(filter(is_new, found), 5)) or puzzles(rules)


def puzzles(
    source: object,
    n: int = 5,
    seed: SeedLike | None = None,
    *,
    kind: str | None = None,
    progress: bool = True,
) -> list[Puzzle]:
    """Up to ``n`` positions in which a tempting move is at least 15 points worse than the best.

    Args:
        source: rules, for puzzles with exact chances at a range of sizes; or anything that
            ``review`` takes, for a player's own mistakes, the costliest first.
        seed: with rules, it gives the same puzzles again.
        kind: with games, only mistakes of this kind.
        progress: show a progress bar once reviewing has taken a second.

    Raises:
        ValueError: if there is no such mistake, or the rules allow no puzzle.

    >>> puzzle = puzzles("casual", n=1, seed=1)[0]
    >>> bool(puzzle.check(puzzle.best[0])), bool(puzzle.check(puzzle.tempting))
    (True, False)
    """
    if whole_number("n", n) > MOST_PUZZLES:
        raise ValueError(f"n must be at most {MOST_PUZZLES}, not {n:,}")
    if isinstance(source, Rules | str):
        if kind is not None:
            raise ValueError("kind= picks among your own mistakes: give it with games, not rules")
        found = list(islice(_from_rules(as_rules(source), as_seed(seed)), n))
        lack = f"the rules {as_rules(source)} allow no puzzle: no position tried has a pair"
    else:
        games = [source] if isinstance(getattr(source, "game", source), Game) else source
        reviews = source if isinstance(source, Reviews) else review_many(games, progress)
        found = list(islice(from_mistakes(reviews, kind), n))
        lack = "there is no mistake to practise: these games have no move"
    if not found:
        raise ValueError(f"{lack} that is 15 points worse than the best move")
    return found
