"""Why the judge put one move before another: a fact in cards, and both chances."""

from __future__ import annotations

from collections.abc import Sequence

from ..game import Move, View
from ..game.parts import pyramid_of
from ..solver import why_lost
from .facts import fact_for, named, wins_at_once
from .figures import about, figure
from .judge import Worth, full_effort, harmless_move, judge, past_a_king


def is_worse(best: Worth, other: Worth) -> bool:
    """Whether a move trails by enough to mention."""
    gap = best.chance - other.chance
    matters = other.exact or gap >= 0.01 or gap >= max(0.001, best.chance / 10)
    return matters and gap > 0 and figure(best) != figure(other) and not other.is_undecided


def comparison(view: View, best: Worth, other: Worth) -> str:
    """The words that follow a better move's name."""
    fact, rival = fact_for(view, best.move, other.move), named(other.move)
    chances = f"{about(best)} against {figure(other)}"
    if not fact:
        return f", because it wins more often: {chances} for {rival}"
    return f", because {fact}. Chance to win: {chances}{f' for {rival}' * (rival not in fact)}"


def rival_of(view: View, worths: Sequence[Worth]) -> Worth | None:
    """The next best move that is really worse. Storing a pyramid's card seldom tempts."""
    worse = [worth for worth in worths[1:] if is_worse(worths[0], worth)]
    pyramid = pyramid_of(view)
    tempting = (w for w in worse if w.move.kind != "store" or w.move.cards[0] not in pyramid)
    return next(tempting, worse[0] if worse else None)


def _why_best(view: View, worths: Sequence[Worth]) -> str:
    best, harmless = worths[0], harmless_move(view)
    if len(worths) == 1:
        return ", because it is the only move"
    if best.move == harmless and not harmless.cards:
        return ", because it shows more cards, and with unlimited passes every move comes back"
    if best.move == harmless:
        where = " from the pyramid" * (view.rules.stock == "threes" and view.rules.passes != 1)
        return f", because removing a {view.rules.size.lone_name}{where} never hurts"
    if best.is_undecided:
        return ", because no win is in sight, so take what points there are"
    if best.exact and not best.chance:
        why = why_lost(view)
        return f", for the points, because no win is left{f': {why}' * bool(why)}"
    if wins_at_once(view, best.move):
        return ", because it wins the game"
    if rival := rival_of(view, worths):
        return comparison(view, best, rival)
    if not view.unseen:
        return ", because you have seen every card, and this keeps a win"
    return f", because no move does {'' if best.exact else 'clearly '}better: {about(best)} to win"


def reason(view: View, worths: Sequence[Worth], worth: Worth) -> str:
    """A sentence on one of a view's moves."""
    best = worths[0]
    if worth.move == best.move:
        return f"{best.move}{_why_best(view, worths)}."
    if worth.is_undecided:
        return f"The solver could not tell in time whether {named(worth.move)} keeps a win."
    if not is_worse(best, worth):
        alike = worth.exact and worth.chance == best.chance
        return f"It is {'' if alike else 'about '}as good as {named(best.move)}."
    _, subject, why = better_than(view, worths, worth)
    return f"{subject[0].upper()}{subject[1:]} is better{why}."


def better_than(view: View, worths: Sequence[Worth], worth: Worth) -> tuple[Move, str, str]:
    """What to play instead of a worse move, its name, and the words that say why.

    A king is the answer only if it uncovers the move that matters.
    """
    best, later = worths[0], view
    if _is_king(best.move):
        rows = (row for row in worths if not _is_king(row.move) and is_worse(row, worth))
        choice = next(rows, None)
        while past := past_a_king(later):
            later = past[1]
        if choice and (later is view or not is_worse(best, choice)):
            best = choice
        elif later is not view:
            then = judge(later, full_effort())[0]
            subject = f"{named(best.move)} and then {named(then.move)}"
            return best.move, subject, comparison(later, then, worth)
    return best.move, named(best.move), comparison(view, best, worth)


def _is_king(move: Move) -> bool:
    return move.kind == "remove" and len(move.cards) == 1
