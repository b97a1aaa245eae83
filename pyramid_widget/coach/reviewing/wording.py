"""A review's sentences."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...common.proportions import percent
from ...game import Move, View, card_label
from .appraisal import Appraisal, Number
from .hindsight import Hindsight

#: A longer fraction is no help to a reader.
_LONGEST_DENOMINATOR = 10_000


def exactly(chance: Fraction) -> str:
    """An exact chance, as a fraction too if that is short."""
    words = percent(chance)
    if not 1 < chance.denominator <= _LONGEST_DENOMINATOR or not words[0].isdigit():
        return words
    return f"{chance} {'=' if Fraction(words[:-1]) == 100 * chance else '≈'} {words}"


def _figure(share: Number) -> str:
    return f"{float(share) * 100:.{1 if share < 0.095 or 0.99 < share < 1 else 0}f}".removesuffix(
        ".0"
    )


def _said(chance: Number) -> str:
    """A chance, with no more figures than it deserves."""
    if isinstance(chance, Fraction):
        return percent(chance)
    if 0.005 <= chance <= 0.995:
        return f"about {_figure(chance)}%"
    return "near 0%" if chance < 0.5 else "near 100%"


def _points(share: Number) -> str:
    if 0 < share < 0.001:
        return "under 0.1 percentage points"
    about, figure = "" if isinstance(share, Fraction) else "about ", _figure(share)
    return f"{about}{figure} percentage point{'' if figure == '1' else 's'}"


def _named(move: Move) -> str:
    """A move, as the subject of a sentence."""
    cards = " with ".join(map(card_label, move.cards))
    if move.kind == "remove":
        return f"{'pairing' if len(move.cards) == 2 else 'removing'} {cards}"
    return {"store": f"storing {cards}", "draw": "drawing", "redeal": "redealing"}[move.kind]


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _why_better(judged: Appraisal, better: Move) -> str:
    if judged.chance == 1 and judged.worth == 0 and isinstance(judged.chance, Fraction):
        return f"{_named(better)} would have kept a sure win"
    if _said(judged.chance) == _said(judged.worth):
        return f"{_named(better)} was slightly better"
    return f"{_named(better)} gave {_said(judged.chance)}, and this {_said(judged.worth)}"


def _defence(view: View, judged: Appraisal) -> str:
    if len(view.legal_moves) == 1:
        return "it was the only move"
    if isinstance(judged.chance, Fraction):
        return "no move was better on what you knew"
    return "no move was clearly better on what you knew"


def remark(before: View, after: View, judged: Appraisal, chance: Number, unlucky: bool) -> str:
    """One sentence on the move between two views, which left this ``chance``."""
    if judged.better:
        return _sentence(f"a mistake: {_why_better(judged, judged.better)}")
    if unlucky:
        return _sentence(f"bad luck: this lost the deal, but {_defence(before, judged)}")
    if after.status == "won":
        return "This won the game."
    if isinstance(judged.chance, Fraction) and not judged.chance:
        return "No win was left by now."
    if not before.unseen and not isinstance(judged.chance, Fraction):
        return "The solver could not tell in time whether a win was left."
    if judged.chance > judged.worth:
        cost = _points(judged.chance - judged.worth)
        return f"This may have cost {cost}, but it is not a clear mistake."
    if abs(float(chance - judged.worth)) >= 0.02 and _said(chance) != _said(judged.worth):
        cards = ", ".join(map(card_label, after.turned[len(before.turned) :]))
        verb = "raised" if chance > judged.worth else "lowered"
        return f"Turning {cards} {verb} your chance from {_said(judged.worth)} to {_said(chance)}."
    return _sentence(_defence(before, judged))


def _opening(view: View, chance: Number, seen: Hindsight) -> str:
    if isinstance(chance, Fraction) and not chance:
        return "This game was lost before the first move" + (
            ", whatever the order of the stock." if view.unseen else "."
        )
    if not view.unseen:
        if isinstance(chance, Fraction) or seen.winnable:
            return "No card was hidden at the start, and the game could be won."
        return "The solver could not tell in time whether this game could be won."
    picked = ", not counting that this deal was picked as winnable" if view.winnable_only else ""
    return f"At the start, the best fair player's chance was {_said(chance)}{picked}."


def _last_win(view: View, number: int, move: Move, judged: Appraisal) -> str:
    went = f"The last win went at move {number}, {_named(move)}"
    if judged.better:
        fault = "that was a mistake on what you knew" if judged.worth else "you could have known"
        return f"{went}, and {fault}: {_why_better(judged, judged.better)}."
    if not view.unseen:
        return f"{went}, when you had seen every card."
    if judged.chance > judged.worth:
        return f"{went}; another move may have been better, but not clearly."
    return f"{went}, and that was bad luck: {_defence(view, judged)}."


def _totals(views: Sequence[View], judged: Sequence[Appraisal]) -> str:
    cost = sum((each.chance - each.worth for each in judged), Fraction())
    luck = judged[-1].chance - judged[0].chance + cost
    count = sum(each.better is not None for each in judged)
    words = f"You made {count or 'no'} clear mistake{'s' * (count > 1)}"
    words += f"; your moves cost {_points(cost)}" if cost else ""
    if views[0].unseen != views[-1].unseen and abs(float(luck)) > 1e-9:
        words += f", and the cards {'gave' if luck > 0 else 'took'} {_points(max(luck, -luck))}"
    return f"{words}."


def summary(
    views: Sequence[View], moves: Sequence[Move], judged: Sequence[Appraisal], seen: Hindsight
) -> str:
    """Two or three sentences: the start, how it ended or stands, and whose doing that was."""
    start, now, status = judged[0].chance, judged[-1].chance, views[-1].status
    sentences = [_opening(views[0], start, seen)]
    if not moves:
        return f"{sentences[0]} No move has been played."
    if isinstance(start, Fraction) and not start:
        return f"{sentences[0]} No play could have won it, so none of your moves was a mistake."
    if status == "won":
        sentences.append(f"You won in {len(moves)} move{'s' * (len(moves) > 1)}.")
    elif status == "playing":
        known = views[-1].unseen or isinstance(now, Fraction)
        sentences.append(f"Your chance is now {_said(now) if known else 'undecided'}.")
    elif (at := seen.losing_move) is not None:
        sentences.append(_last_win(views[at], at + 1, moves[at], judged[at]))
    elif seen.winnable is False:
        hidden = ", which you could not have known" if start and views[0].unseen else ""
        sentences.append(f"No play could have won with the stock in this order{hidden}.")
    else:
        sentences.append("The solver could not tell in time where the last win went.")
    return " ".join([*sentences, _totals(views, judged)])
