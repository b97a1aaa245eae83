"""What several labs count and say, and positions that are sure to make their lab's point."""

from collections.abc import Callable, Sequence
from itertools import count

from ...coach import strategies
from ...common.seeds import first_state, series_seed
from ...game import FULL, Game, Move, View
from ...odds import ranks_that_pair
from ...simulation import Comparison
from ..checking import Key, unnoticed
from ..exercises import UnsuitableError


def partners(view: View) -> int:
    """How many unseen cards pair with a card now exposed in the pyramid."""
    wanted = ranks_that_pair(view)
    return sum(card.rank in wanted for card in view.unseen)


def kings(view: View) -> int:
    """How many kings are unseen."""
    return sum(card.rank == FULL.ranks for card in view.unseen)


def counts(game: Game, good: int, needed: int, good_needed: int = 0) -> tuple[int, int]:
    """``good`` and the number of unseen cards, if there are as many of each as a question needs."""
    n = len(game.view.unseen)
    if n != len(game.view.stock) or game.rules.size != FULL:
        raise UnsuitableError("it needs a full deck, and a stock all unseen: use classic rules")
    if n < needed or good < good_needed:
        raise UnsuitableError("too few of the cards that it asks about are left: undo some draws")
    return good, n


def table(result: Comparison) -> list[int]:
    """Both won, only the first, only the second, neither."""
    return [int(count) for count in result.table.to_numpy().flat]


Fits = Callable[[Game], bool]
#: Cards that pair with nothing in the endgames' pyramids, each beside its partner.
_IDLE = ("4", "9", "5", "8", "A", "Q")


def pick(seed: str, choices: Sequence[int]) -> int:
    """A student's choice among some numbers."""
    return choices[first_state(f"{seed}/pick") % len(choices)]


def telling(*questions: Callable[[Game], Key]) -> Fits:
    """Fits a position where the questions have answers that none of their mistakes gives."""

    def fits(game: Game) -> bool:
        try:
            return not any(unnoticed(question(game)) for question in questions)
        except UnsuitableError:
            return False

    return fits


def _reached(seed: str, rules: str, stop: Callable[[View], bool], fits: Fits) -> Game:
    """The first position of greedy play that fits, in the seed's series of deals.

    It is chosen by the view alone, so its unseen cards are still in a uniformly random order.
    """
    for index in count():
        game = Game(seed=series_seed(seed, index), rules=rules)
        while len(game.view.unseen) >= 12 and game.view.status == "playing":
            if stop(game.view) and fits(game):
                return game
            game.play(strategies.greedy(game.view))
    raise AssertionError("unreachable")


def opening(seed: str, fits: Fits) -> Game:
    """A deal before any move."""
    return next(filter(fits, (Game(seed=series_seed(seed, index)) for index in count())))


def stuck(seed: str, fits: Fits) -> Game:
    """A position with 15 to 20 cards in the stock, where the only move is to draw."""

    def stop(view: View) -> bool:
        return 15 <= len(view.unseen) <= 20 and len(view.legal_moves) == 1

    return _reached(seed, "classic", stop, fits)


def _is_fork(view: View) -> bool:
    moves = view.legal_moves
    return len(moves) == 3 and bool({*moves[0].cards} & {*moves[1].cards})


def fork(seed: str, fits: Fits, rules: str = "classic") -> Game:
    """A position with two removals that need the same card."""
    return _reached(seed, rules, _is_fork, fits)


def two_removals(game: Game) -> Sequence[Move]:
    """The choice at a fork."""
    if not _is_fork(game.view) or len(game.view.unseen) < 5:
        raise UnsuitableError("it needs a choice of two removals, and five unseen cards")
    return game.legal_moves[:2]


def padded_endgame(seed: str, pyramid: str, stock: list[str], waste: list[str], idle: int) -> Game:
    """An endgame with some idle cards in its stock, and a 7 on its waste."""
    waste = [*waste, *_IDLE[idle : idle + idle % 2], "7"]
    return Game.from_position(pyramid, stock=[*stock, *_IDLE[:idle]], waste=waste, shuffle=seed)


def which_six(seed: str, tens: int, idle: int) -> Game:
    """The waste's 7 can take either 6: one frees a 2 and the other a 3. The stock has one 7."""
    stock, waste = ["7", "J", *["10"] * tens], ["3"] * (tens - 1)
    return padded_endgame(seed, "K / 2 3 / 6h . 6s", stock, waste, idle)


def endgame_stock(game: Game) -> list[int]:
    """The ranks in an endgame's stock as it was set up, however it has been played since."""
    if game.deal is not None:
        raise UnsuitableError("it is about the lab's endgame")
    return [card.rank for card in game.views[0].unseen]
