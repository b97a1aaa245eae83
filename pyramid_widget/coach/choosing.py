"""Choosing a move from the player's view, with a reason."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from operator import itemgetter

from ..common.proportions import percent
from ..game import (
    DRAW,
    REDEAL,
    STYLES,
    Game,
    Move,
    Rules,
    View,
    bits_of,
    dealt_after,
    mark_helped,
    mix,
    pyramid_of,
    shuffled,
    talon_of,
    view_of,
)
from ..solver import (
    ENDLESS,
    PLAIN,
    Engine,
    Hint,
    Problem,
    any_win,
    cards_in_play,
    chance_engine,
    first_look,
    full_line,
    problem_of,
    quick_chance,
    quick_engine,
    within_reach,
)

_TRIALS = 12
_TRIAL_NODES = 120
_KNOWN_NODES = 100_000
# How greed ranks what is not a removal. A removal is worth 0 or more.
_FREEING, _TURNING, _IDLE = -2000, -3000, -4000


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


def _greed(view: View, move: Move) -> int:
    place_of = pyramid_of(view).place_of
    if move.kind == "remove":
        places = [100 + place_of[card] for card in move.cards if card in place_of]
        return sum(places) if len(move.cards) == 2 else 1000
    if move.kind != "store":
        return _TURNING
    if talon_of(view).shows(move):
        return _IDLE
    after = view.after(move)
    if after.status == "won":
        return 2000
    freed = {m for m in after.legal_moves if m.kind == "remove"}.difference(view.legal_moves)
    return _FREEING if freed else _IDLE


def _next_pass(view: View) -> Iterator[View]:
    """The views that a redeal and then draws alone lead to."""
    view = view.after(REDEAL)
    yield view
    while DRAW in view.legal_moves:
        yield (view := view.after(DRAW))


def _greeds(view: View) -> dict[Move, int]:
    """The legal moves, greediest first, each with its worth."""
    greeds = {move: _greed(view, move) for move in view.legal_moves}
    if view.rules.store and REDEAL in greeds and max(greeds.values()) == _TURNING:
        later = (_greed(ahead, move) for ahead in _next_pass(view) for move in ahead.legal_moves)
        if not any(greed > _TURNING for greed in later):
            greeds[REDEAL] = _IDLE - 1  # only storing can change anything
    return dict(sorted(greeds.items(), key=itemgetter(1), reverse=True))


def by_greed(view: View) -> list[Move]:
    """The legal moves, greediest first. ``playouts`` ranks them the same way.

    Removals come first, then storing that frees one, the draw or redeal, and other storing.
    """
    moves = view.legal_moves
    return list(moves if len(moves) == 1 else _greeds(view))


def _plain_move(view: View, moves: Sequence[Move]) -> tuple[Move, str] | None:
    """A move that is right with no search, and why."""
    if len(moves) == 1:
        return moves[0], "it is the only move"
    rules, turns = view.rules, STYLES[view.rules.stock].turns
    regroups = turns > 1 and view.pass_number != rules.passes
    for move in moves:
        if move.kind == "remove" and len(move.cards) == 1:
            if not regroups:
                return move, "removing a king never hurts"
            if move.cards[0] in pyramid_of(view):
                return move, "removing a king from the pyramid never hurts"
    if rules.passes is None and view.unseen and len(view.waste) % turns == 0:
        return DRAW, "it shows more cards, and with no limit on passes every move comes round again"
    return None


def advise(
    view: View, engine: Engine, deadline: float = float("inf"), exactly: bool = False
) -> tuple[Move, str]:
    """The expert's move, and why. With ``exactly``, a quick exact chance overrules its trials."""
    greeds = _greeds(view)
    moves = list(greeds)
    if plain := _plain_move(view, moves):
        return plain
    if not view.unseen:
        return _knowing_all(view, moves, deadline)
    # Storing a card of the pyramid can wait until that frees a removal.
    tried = [m for m in moves if greeds[m] != _IDLE or m.cards[0] not in pyramid_of(view)]
    ranks, state = [card.rank for card in view.unseen], position_hash(view)
    orders = [shuffled(ranks, mix(state ^ i)) for i in range(_TRIALS)]
    scores = [_trial_score(view, move, orders, engine) for move in tried]
    best = max(scores)
    if not best[0]:
        return moves[0], "the cards left cannot win in any order, so take what points there are"
    move = tried[scores.index(best)]
    if tried == moves and sum(hopeful for hopeful, _ in scores) == 1:
        return move, "any other move leaves a card without a partner"
    if exactly and time.monotonic() < deadline and (proved := _by_chance(view, [move, *moves])):
        return proved
    others = "no move" if tried == moves else "no move worth trying"
    reason = f"{others} did better" if scores.count(best) > 1 else "it did best"
    return move, f"{reason} in {_TRIALS} trial shuffles of the unseen cards"


def _by_chance(view: View, moves: Sequence[Move]) -> tuple[Move, str] | None:
    """The first of these moves to attain the best chance, wherever a review would know that."""
    chance = within_reach(view) and quick_chance(view, chance_engine(view.rules) or PLAIN)
    if not chance:
        return None
    if not chance.high:
        return by_greed(view)[
            0
        ], "no order of the cards left can win, so take what points there are"
    move = next(move for move in moves if chance.after[move].low == chance.high)
    return move, f"it keeps the best chance there is, which is {percent(chance.high)}"


def _knowing_all(view: View, moves: Sequence[Move], deadline: float) -> tuple[Move, str]:
    found = any_win(problem_of(view, ()), _KNOWN_NODES, wait=False, deadline=deadline)
    if found.winnable:
        move = next(full_line(view, (), found.removals, names_kings=False))
        return move, "you have seen every card, and this keeps a win"
    if found.winnable is None and view.rules.passes is None:
        # Where other positions of the round are decided, turning here could go on for ever.
        moves = [move for move in moves if move.cards]
    verdict = "no win is in sight" if found.winnable is None else "no win is left"
    return moves[0], f"{verdict}, so take what points there are"


def _at_hand(problem: Problem) -> Problem:
    """An easier position, in which the order of the cards outside the pyramid does not matter."""
    rules = problem.rules
    pair_outside = rules.stock_face_up or rules.store or STYLES[rules.stock].piles > 1
    goal = "pyramid" if pair_outside else rules.goal
    easier = Rules(None, overlap=rules.overlap, goal=goal, store=rules.store)
    return Problem(easier, ENDLESS, problem.ranks, 0, stored=problem.stored)


def _trial_score(
    view: View, move: Move, orders: Sequence[Sequence[int]], engine: Engine
) -> tuple[bool, int]:
    """Whether a win is conceivable after the move, and how the trial shuffles then went."""
    unseen = view.unseen
    after = dealt_after(view, move, unseen)
    problem = problem_of(after, after.unseen)
    # A card that the move turns up is as unknown as the rest.
    source = {card: 52 + i for i, card in enumerate(unseen)}
    cards = cards_in_play(after, after.unseen)
    deal = itemgetter(*[source.get(card, i) if card else i for i, card in enumerate(cards)])
    trials = [rank for order in orders for rank in deal([*problem.ranks, *order])]
    verdicts = first_look(engine, problem, engine.array(trials), _TRIAL_NODES)
    if True not in verdicts:
        easier = first_look(engine, _at_hand(problem), engine.array(problem.ranks), _TRIAL_NODES)
        if easier == [False]:
            return False, 0
    # A win that is slow to find is one that a fair player is likely to miss.
    return True, 3 * verdicts.count(True) + verdicts.count(None)


def fair_hint(game: Game | View) -> Hint:
    """A move, with a one-line reason. It never sees the stock.

    It is the ``expert`` strategy's, unless the exact chances are quick to find and show a better.
    """
    return fair_hint_by(game, float("inf"))


def fair_hint_by(game: Game | View, deadline: float) -> Hint:
    """``fair_hint``, cutting a long search short once ``time.monotonic()`` passes the deadline."""
    view = view_of(game)
    if view.status != "playing":
        return Hint(None, f"the game is {view.status}.", saw_stock=False)
    if isinstance(owner := getattr(game, "game", game), Game):
        mark_helped(owner)
    move, reason = advise(view, quick_engine(view.rules), deadline, exactly=True)
    return Hint(move, f"{move}, because {reason}.", saw_stock=False)
