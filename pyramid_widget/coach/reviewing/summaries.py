"""A review in two or three sentences: the start, the end, and whose doing that was."""

from __future__ import annotations

from collections.abc import Sequence

from ...game import View
from ...solver import why_lost
from ..facts import named
from ..figures import about
from ..judge import full_effort, judge
from .steps import Step, chance_of


def _opening(view: View, lost_after: int | None) -> str:
    start = chance_of(view)
    if start.exact and not start.chance:
        whatever, why = ", whatever the order of the stock" * bool(view.unseen), why_lost(view)
        return f"This game was lost before the first move{whatever}{f': {why}' * bool(why)}."
    if not view.unseen:
        if start.exact or lost_after:
            return "No card was hidden at the start, and the game could be won."
        return "The solver could not tell in time whether this game could be won."
    picked = " after a fair shuffle, though this deal was picked as winnable" * view.winnable_only
    return f"At the start, your chance by following the hints was {about(start)}{picked}."


def _last_win(number: int, step: Step) -> str:
    went, remark = f"The last win went at move {number}, {named(step.move)}", step.remark
    if step.verdict == "bad luck":
        return f"{went}, and that was bad luck:{remark.partition(', but')[2]}"
    better = remark.partition(", because")[0]
    if step.verdict == "mistake":
        return f"{went}, and that was a{better[1:]}."
    if step.verdict:
        return f"{went}; {better[0].lower()}{better[1:]}."
    return f"{went}, when you had seen every card."


def _costliest(view: View, number: int, step: Step) -> str:
    played = next(worth for worth in judge(view, full_effort()) if worth.move == step.move)
    return f"move {number}, which took your chance from {about(chance_of(view))} to {about(played)}"


def summary_of(
    views: Sequence[View], steps: Sequence[Step], lost_after: int | None
) -> tuple[str, int | None]:
    """The sentences, and the number of the one move that they name, if there is one."""
    opening, start, status = _opening(views[0], lost_after), chance_of(views[0]), views[-1].status
    if not steps:
        return f"{opening} No move has been played.", None
    if start.exact and not start.chance:
        return f"{opening} No play could have won it, so none of your moves was a mistake.", None
    mistakes = [number for number, step in enumerate(steps, 1) if step.verdict == "mistake"]
    made = f"You made {len(mistakes) or 'no'} clear mistake{'s' * (len(mistakes) > 1)}"
    if lost_after:
        ending = _last_win(lost_after, steps[lost_after - 1])
        return f"{opening} {ending} {made}{' in all' * bool(mistakes)}.", lost_after
    if status == "won":
        ending = f"You won in {len(steps)} move{'s' * (len(steps) > 1)}."
    elif status == "playing":
        ending = f"Your chance is now {about(chance_of(views[-1]))}."
    elif lost_after == 0:
        hidden = ", which you could not have known" * bool(views[0].unseen)
        ending = f"No play could have won with the cards in this order{hidden}."
    else:
        ending = "The solver could not tell in time where the last win went."
    if not mistakes:
        return f"{opening} {ending} {made}.", None
    worst = max(mistakes, key=lambda number: steps[number - 1].cost)
    which = "; the costliest was" if mistakes[1:] else ", at"
    costliest = _costliest(views[worst - 1], worst, steps[worst - 1])
    return f"{opening} {ending} {made}{which} {costliest}.", worst
