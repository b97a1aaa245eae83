"""One row of a review: the judge's first row, against the row that was played."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, NamedTuple

from ...game import DRAW, Card, Move, View, card_label
from ...solver import cards_named
from ..figures import about
from ..judge import Worth, full_effort, judge
from ..reasons import better_than, is_worse

#: A mistake costs at least this much, or else half of a chance and at least the second number.
_COSTLY, _LEAST = 0.02, 0.005
#: Luck is worth a remark from this size.
_LUCKY = 0.02

Verdict = Literal["mistake", "doubtful", "bad luck", ""]


class Step(NamedTuple):
    """One move of a review. Chances run from 0 to 1."""

    move: Move
    #: The chance after the move, and after any cards that it turned.
    chance: float
    #: The best move's chance, less this one's.
    cost: float
    #: What the turned cards then added or took. It includes any change in an estimate's error.
    luck: float
    #: Whether all three are exact, and not estimates.
    exact: bool
    verdict: Verdict
    #: What to play instead of a mistake, or of a doubtful move.
    better: Move | None
    remark: str

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards that ``remark`` names."""
        return cards_named(self.remark)


def chance_of(view: View) -> Worth:
    """The judge's first row, or the result of a game that is over."""
    worths = judge(view, full_effort())
    return worths[0] if worths else Worth(DRAW, Fraction(view.status == "won"))


def _verdict(best: Worth, played: Worth, before: View, losing: bool) -> Verdict:
    cost = best.chance - played.chance
    if not is_worse(best, played):
        return "bad luck" if losing and before.unseen else ""
    matters = cost >= _COSTLY or cost >= max(_LEAST, best.chance / 2)
    if played.is_behind and (matters or (losing and played.exact and not played.chance)):
        return "mistake"
    return "doubtful" if losing else ""


def _no_fault(before: View, best: Worth, played: Worth) -> str:
    if len(before.legal_moves) == 1:
        return "it was the only move"
    proved = best.exact and played.chance == best.chance
    return f"no move was {'' if proved else 'clearly '}better on what you knew"


def _plain_remark(before: View, after: View, best: Worth, played: Worth) -> str:
    """On a move that has no verdict, and that no other move beats by much."""
    now = chance_of(after)
    if after.status == "won":
        return "this won the game"
    if best.exact and not best.chance:
        return "no win was left by now"
    if played.is_undecided:
        return "the solver could not tell in time whether a win was left"
    turned = ", ".join(map(card_label, after.turned[len(before.turned) :]))
    if turned and abs(float(now.chance - played.chance)) >= _LUCKY and not now.is_undecided:
        verb = "raised" if now.chance > played.chance else "lowered"
        return f"turning {turned} {verb} your chance from {about(played)} to {about(now)}"
    return _no_fault(before, best, played)


def step_of(before: View, move: Move, after: View, losing: bool) -> Step:
    """The row for a move, which may be the one ``losing`` the real deal's last win."""
    worths, now = judge(before, full_effort()), chance_of(after)
    best, played = worths[0], next(worth for worth in worths if worth.move == move)
    verdict, better = _verdict(best, played, before, losing), None
    if is_worse(best, played):
        better, subject, why = better_than(before, worths, played)
        how = (
            "was"
            if verdict == "mistake"
            else "was a little"
            if played.is_behind
            else "may have been"
        )
        remark = f"{'a mistake: ' * (verdict == 'mistake')}{subject} {how} better{why}"
    elif verdict:
        remark = f"bad luck: this lost the deal, but {_no_fault(before, best, played)}"
    else:
        remark = _plain_remark(before, after, best, played)
    return Step(
        move,
        float(now.chance),
        float(best.chance - played.chance),
        float(now.chance - played.chance),
        best.exact and played.exact and now.exact,
        verdict,
        better if verdict else None,
        f"{remark[0].upper()}{remark[1:]}.",
    )
