"""Choosing a move from the player's view, with a reason."""

from __future__ import annotations

from ..game import (
    PLACES,
    Game,
    Move,
    View,
    bits_of,
    dealt_after,
    mix,
    pyramid_of,
    shuffled,
    talon_of,
    view_of,
)
from ..solver import ENDLESS, Engine, Hint, any_win, first_look, full_line, problem_of, quick_engine

_TRIALS = 12
_TRIAL_NODES = 120
_KNOWN_NODES = 100_000


def unfinished(game: Game | View) -> View:
    """The view of a game that still has a move."""
    view = view_of(game)
    if not view.legal_moves:
        raise ValueError(f"there is no move to choose: the game is {view.status}")
    return view


def position_hash(view: View) -> int:
    """64 bits that depend on the position alone. ``playouts`` computes the same."""
    _, piles, stock, _, stored, pass_number = talon_of(view)
    piled = sum(piles, ())
    known = bits_of((*piled, *stock, stored))
    return mix(
        mix(mix(bits_of(pyramid_of(view).places())) ^ known) ^ (len(piled) | pass_number << 5)
    )


def by_greed(view: View) -> list[Move]:
    """The legal moves, greediest first. ``playouts`` ranks them the same way."""
    place_of = pyramid_of(view).place_of

    def greed(move: Move) -> int:
        if len(move.cards) < 2:
            return 1000 if move.cards else -1
        return sum([100 + place_of[card] for card in move.cards if card in place_of])

    moves = view.legal_moves
    return list(moves) if len(moves) == 1 else sorted(moves, key=greed, reverse=True)


def advise(view: View, engine: Engine, deadline: float = float("inf")) -> tuple[Move, str]:
    """The expert's move, and why."""
    moves = by_greed(view)
    if len(moves) == 1:
        return moves[0], "it is the only move"
    if len(moves[0].cards) == 1:
        return moves[0], "removing a king never hurts"
    if not view.unseen:
        found = any_win(problem_of(view, ()), _KNOWN_NODES, wait=False, deadline=deadline)
        if found.winnable:
            move = next(full_line(view, (), found.removals, names_kings=False))
            return move, "you have seen every card, and this keeps a win"
        verdict = "no win is in sight" if found.winnable is None else "no win is left"
        return moves[0], f"{verdict}, so take what points there are"
    scores = [_trial_score(view, move, engine) for move in moves]
    best = max(scores)
    if not best[0]:
        return moves[0], "the cards left cannot win in any order, so take what points there are"
    trials = f"{_TRIALS} trial shuffles of the unseen cards"
    reason = "no move did better" if scores.count(best) > 1 else "it did best"
    if scores.count(best) == 1 and sum(hopeful for hopeful, _ in scores) == 1:
        return moves[scores.index(best)], "any other move leaves a card without a partner"
    return moves[scores.index(best)], f"{reason} in {trials}"


def _trial_score(view: View, move: Move, engine: Engine) -> tuple[bool, int]:
    """Whether a win is conceivable after the move, and how the trial shuffles then went."""
    unseen, state = view.unseen, position_hash(view)
    problem = problem_of(dealt_after(view, move, unseen), ())
    # A card that the move turns up is as unknown as the rest.
    known = [*view.waste, *talon_of(view).stock]
    start = PLACES + len(known) - sum(card in known for card in move.cards)
    head, gap = problem.ranks[:start], [0] * (52 - start - len(unseen))
    ranks = [card.rank for card in unseen]
    at_hand = problem._replace(redeals=ENDLESS)
    if first_look(engine, at_hand, engine.array([*head, *ranks, *gap]), _TRIAL_NODES) == [False]:
        return False, 0
    trials = [r for i in range(_TRIALS) for r in (*head, *shuffled(ranks, mix(state ^ i)), *gap)]
    verdicts = first_look(engine, problem, engine.array(trials), _TRIAL_NODES)
    # A win that is slow to find is one that a fair player is likely to miss.
    return True, 3 * verdicts.count(True) + verdicts.count(None)


def fair_hint(game: Game | View) -> Hint:
    """The ``expert`` strategy's move, with a one-line reason. It never sees the stock."""
    return fair_hint_by(game, float("inf"))


def fair_hint_by(game: Game | View, deadline: float) -> Hint:
    """``fair_hint``, cutting a long search short once ``time.monotonic()`` passes the deadline."""
    view = view_of(game)
    if view.status != "playing":
        return Hint(None, f"the game is {view.status}.", saw_stock=False)
    if isinstance(owner := getattr(game, "game", game), Game):
        owner.assisted = True
    move, reason = advise(view, quick_engine(), deadline)
    return Hint(move, f"{move}, because {reason}.", saw_stock=False)
