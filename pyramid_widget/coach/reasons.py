"""The judge in words: a chance with no more figures than it deserves, and why a move is better."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from ..common.proportions import percent
from ..game import STYLES, Move, View, pyramid_of
from ..solver import Phrase, phrase, shortage
from .facts import DREW, OTHER, SPENT, STORE, fact_for, what_it_does, wins_at_once
from .judge import Judge, Worth, full_effort, harmless_move, is_king, past_a_king, worths_of

#: A longer fraction is no help to a reader.
_LONGEST_DENOMINATOR = 10_000


def figure(worth: Worth) -> str:
    """Such as "62%", or "1.4%" near the ends. Only a proof reads 0% or 100%."""
    chance = worth.chance
    if worth.is_undecided:
        return "undecided"
    if isinstance(chance, Fraction):
        return percent(chance)
    if not 0.001 <= chance <= 0.995:
        return "near 0%" if chance < 0.5 else "near 100%"
    return f"{round(100 * chance, 0 if 0.095 < chance < 0.985 else 1):g}%"


def about(worth: Worth) -> str:
    """``figure``, marked if it is an estimate."""
    words = figure(worth)
    return f"about {words}" if words[0].isdigit() and not worth.exact else words


def with_range(worth: Worth) -> str:
    """Such as "62% (58 to 66%)", or if it is exact "11/12 ≈ 91.7%"."""
    words, chance, error = figure(worth), worth.chance, max(worth.error, 0.001)
    if isinstance(chance, Fraction):
        if not 1 < chance.denominator <= _LONGEST_DENOMINATOR or not words[0].isdigit():
            return words
        return f"{chance} {'=' if Fraction(words[:-1]) == 100 * chance else '≈'} {words}"
    if worth.is_undecided:
        return words
    scale = 10 if error < 0.01 or ("." in words and error < 0.05) else 1
    low = floor(100 * scale * max(chance - error, 0)) / scale
    high = ceil(100 * scale * min(chance + error, 1)) / scale
    if words.startswith("near"):
        return f"under {high:g}%" if chance < 0.5 else f"over {low:g}%"
    return f"{words} ({low:g} to {high:g}%)"


def is_worse(best: Worth, other: Worth) -> bool:
    """Whether a move trails by enough to mention: by a point, or by a tenth of a small chance."""
    gap = best.chance - other.chance
    matters = gap >= 0.01 or (gap >= best.chance / 10 and gap > (0 if other.exact else 0.001))
    return matters and figure(best) != figure(other) and not other.is_undecided


def is_tempting(view: View, move: Move) -> bool:
    """Storing a card of the pyramid seldom tempts."""
    return move.kind != "store" or move.cards[0] not in pyramid_of(view)


def rival_of(view: View, worths: Sequence[Worth]) -> Worth | None:
    """The next best move that is really worse, and a tempting one if there is any."""
    worse = [worth for worth in worths[1:] if is_worse(worths[0], worth)]
    return min(worse, key=lambda worth: not is_tempting(view, worth.move), default=None)


def _is_good(view: View, move: Move) -> bool:
    """Whether the judge has nothing against a move."""
    best, *_ = worths = worths_of(view)
    worth = next(worth for worth in worths if worth.move == move)
    return worth is best or not (worth.is_undecided or worth.is_behind or is_worse(best, worth))


def _deed(view: View, move: Move) -> Phrase | None:
    """What a move does. Turning cards that have all been seen leads to the next hint."""
    deed, turns = what_it_does(view, move, _is_good), 0
    while not (deed or view.unseen or move.cards) and turns < len(view.rules.size.deck):
        view, turns = view.after(move), turns + 1
        if not view.legal_moves:
            break
        move = Judge(view, full_effort()).best_move()
        if move.cards:
            more = f", {turns} turns of the stock from here" if turns > 1 else ""
            deed = phrase("it leads to {}{}", move, more)
    return deed


def _against(best: Worth, other: Worth, why: Phrase | None, named: bool) -> Phrase:
    chances = f"{about(best)} against {figure(other)}"
    if not why:
        return phrase(", because it wins more often: {} for {}", chances, other.move)
    if named:
        return phrase(", because {}. Chance to win: {}", why, chances)
    return phrase(", because {}. Chance to win: {} for {}", why, chances, other.move)


def _why_best(view: View, worths: Sequence[Worth]) -> Phrase:
    best, rules = worths[0], view.rules
    if len(worths) == 1:
        return Phrase(", because it is the only move")
    if wins_at_once(view, best.move):
        return Phrase(", because it wins the game")
    if best.move == harmless_move(view):
        if not best.move.cards:
            words = ", because it shows more cards, and with unlimited passes {} comes back"
            return phrase(words, view.legal_moves[0])
        where = " from the pyramid" if STYLES[rules.stock].turns > 1 and rules.passes != 1 else ""
        words = ", because {} goes alone, and removing a {}{} never hurts"
        return phrase(words, best.move.cards, rules.size.lone_name, where)
    if best.is_undecided:
        return Phrase(", because no win is in sight, so take what points there are")
    if best.exact and not best.chance:
        why, deed = shortage(view), _deed(view, best.move)
        lost = phrase("no win is left: {}", why) if why else Phrase("no win is left")
        if deed and not why:
            return phrase(", because {}. Play for points, since {}", deed, lost)
        return phrase(", for the points, because {}", lost)
    if rival := rival_of(view, worths):
        fact = fact_for(view, best.move, rival.move, _is_good, about_best=True)
        why = fact.words if fact else _deed(view, best.move)
        return _against(best, rival, why, _names(why, rival.move))
    tie = f"no move does {'better' if best.exact else 'clearly better'}: {about(best)} to win"
    tie = tie if view.unseen else "you have seen every card, and this keeps a win"
    deed = _deed(view, best.move)
    if deed:
        return phrase(", because {}. {}", deed, tie[0].upper() + tie[1:])
    return Phrase(f", because {tie}")


def _names(words: Phrase | None, move: Move) -> bool:
    return bool(words and phrase("{}", move).text in words.text)


def reason(view: View, worths: Sequence[Worth], worth: Worth) -> Phrase:
    """A sentence on one of a view's moves."""
    best = worths[0]
    if worth.move == best.move:
        return phrase("{}{}.", Phrase(str(best.move), best.move.cards), _why_best(view, worths))
    if worth.is_undecided:
        return phrase("The solver could not tell in time whether {} keeps a win.", worth.move)
    if not is_worse(best, worth):
        alike = worth.exact and worth.chance == best.chance
        return phrase("It is as good as {}." if alike else "It is about as good as {}.", best.move)
    better = better_than(view, worths, worth)
    return sentence("{} is better{}", better.subject, better.why)


def sentence(template: str, *parts: Phrase | Move | str) -> Phrase:
    """A phrase with a capital and a full stop."""
    text, cards = phrase(template, *parts)
    return Phrase(f"{text[0].upper()}{text[1:]}.", cards)


class Better(NamedTuple):
    """What to play instead of a worse move."""

    move: Move
    subject: Phrase
    #: The words that follow "is better".
    why: Phrase
    #: The kind of mistake that the worse move is.
    kind: str


def better_than(view: View, worths: Sequence[Worth], worth: Worth) -> Better:
    """A king is the answer only if it uncovers the move that matters."""
    best, later = worths[0], view
    if is_king(best.move):
        rows = (row for row in worths if not is_king(row.move) and is_worse(row, worth))
        choice = next(rows, None)
        while past := past_a_king(later):
            later = past[1]
        if choice and (later is view or not is_worse(best, choice)):
            best = choice
        elif later is not view:
            then = worths_of(later)[0]
            subject = phrase("{} and then {}", best.move, then.move)
            return Better(best.move, subject, *_comparison(later, then, worth))
    return Better(best.move, phrase("{}", best.move), *_comparison(view, best, worth))


def _comparison(view: View, best: Worth, other: Worth) -> tuple[Phrase, str]:
    fact = fact_for(view, best.move, other.move, _is_good, about_best=False)
    why = fact.words if fact else _deed(view, best.move)
    # Whatever a pair would have done, the mistake was to draw past it.
    if best.move.kind == "remove" and not other.move.cards:
        kind = DREW
    elif fact:
        kind = fact.kind
    elif "store" in (best.move.kind, other.move.kind):
        kind = STORE
    else:
        kind = OTHER if best.move.cards else SPENT
    return _against(best, other, why, _names(why, other.move)), kind
