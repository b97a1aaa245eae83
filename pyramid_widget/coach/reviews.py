"""A game's result, split into luck and errors: a row for each move, and a few sentences."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .. import solver
from ..common.messages import progress_bar
from ..common.plotting import GOLD, LAPIS, RED, axes
from ..game import DRAW, Card, Game, Move, View, card_label, view_for_help
from ..solver import Phrase, phrase, why_lost
from .facts import SPENT
from .judge import Worth, harmless_move, worths_of
from .ranking import ROUGH, notes_on
from .reasons import about, better_than, is_tempting, is_worse, sentence

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

#: A mistake costs at least this much, or else half of a chance and at least the second number.
_COSTLY, _LEAST = 0.02, 0.005
#: Luck is worth a remark from this size.
_LUCKY = 0.02
#: The solver's limit for each position, in finding where the last win went.
_NODES, _PLAIN_NODES = 1_000_000, 3_000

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
    #: A mistake's kind.
    kind: str | None = None
    #: Whether there was a mistake to be made, so that the move counts toward accuracy.
    real_choice: bool = False
    #: The cards that ``remark`` names.
    cards: tuple[Card, ...] = ()


def chance_of(view: View) -> Worth:
    """The judge's first row, or the result of a game that is over."""
    worths = worths_of(view)
    return worths[0] if worths else Worth(DRAW, Fraction(view.status == "won"))


def _is_mistake(best: Worth, played: Worth) -> bool:
    cost = best.chance - played.chance
    matters = cost >= _COSTLY or cost >= max(_LEAST, best.chance / 2)
    return played.is_behind and matters and is_worse(best, played)


def _verdict(best: Worth, played: Worth, before: View, losing: bool) -> Verdict:
    """``losing`` says that the move lost the real deal's last win."""
    could_look = best.move == harmless_move(before) == DRAW
    threw_it_away = is_worse(best, played) and played.exact and not played.chance
    if _is_mistake(best, played) or (losing and (could_look or threw_it_away)):
        return "mistake"
    if losing and is_worse(best, played):
        return "doubtful"
    return "bad luck" if losing and before.unseen else ""


def _no_fault(before: View, best: Worth, played: Worth) -> str:
    if len(before.legal_moves) == 1:
        return "it was the only move"
    if best.exact and played.chance == best.chance:
        return "no move was better on what you knew"
    return "no move was clearly better on what you knew"


def _plain_remark(before: View, after: View, best: Worth, played: Worth) -> Phrase:
    """On a move that has no verdict, and that no other move beats by much."""
    now = chance_of(after)
    if after.status == "won":
        return sentence("this won the game")
    if best.exact and not best.chance:
        return sentence("no win was left by now")
    if played.is_undecided:
        return sentence("the solver could not tell in time whether a win was left")
    turned = after.turned[len(before.turned) :]
    if turned and abs(float(now.chance - played.chance)) >= _LUCKY and not now.is_undecided:
        verb = "raised" if now.chance > played.chance else "lowered"
        cards = Phrase(", ".join(map(card_label, turned)), turned)
        words = "turning {} {} your chance from {} to {}"
        return sentence(words, cards, verb, about(played), about(now))
    return sentence(_no_fault(before, best, played))


def step_of(before: View, move: Move, after: View, losing: bool) -> Step:
    """The row for a move, which may be the one ``losing`` the real deal's last win."""
    worths, now = worths_of(before), chance_of(after)
    best, played = worths[0], next(worth for worth in worths if worth.move == move)
    verdict, better, kind = _verdict(best, played, before, losing), None, None
    if verdict == "mistake" and not _is_mistake(best, played) and not played.exact:
        better, kind = DRAW, SPENT
        words = "a mistake: drawing was better, because it was free, and would have shown that {}"
        remark = sentence(words + " loses the deal", move)
    elif is_worse(best, played):
        better, subject, why, kind = better_than(before, worths, played)
        if verdict == "mistake":
            remark = sentence("a mistake: {} was better{}", subject, why)
        else:
            how = "was a little" if played.is_behind else "may have been"
            remark = sentence("{} {} better{}", subject, how, why)
    elif verdict:
        remark = sentence("bad luck: this lost the deal, but {}", _no_fault(before, best, played))
    else:
        remark = _plain_remark(before, after, best, played)
    pitfalls = any(_is_mistake(best, each) and is_tempting(before, each.move) for each in worths)
    return Step(
        move,
        float(now.chance),
        float(best.chance - played.chance),
        float(now.chance - played.chance),
        best.exact and played.exact and now.exact,
        verdict,
        better if verdict else None,
        remark.text,
        kind if verdict == "mistake" else None,
        verdict == "mistake" or (pitfalls and move != harmless_move(before)),
        remark.cards,
    )


def _opening(view: View, lost_after: int | None) -> str:
    start = chance_of(view)
    if start.exact and not start.chance:
        whatever = ", whatever the order of the stock" if view.unseen else ""
        why = f": {why_lost(view)}" if why_lost(view) else ""
        return f"This game was lost before the first move{whatever}{why}."
    if not view.unseen:
        if start.exact or lost_after:
            return "No card was hidden at the start, and the game could be won."
        return "The solver could not tell in time whether this game could be won."
    if start.is_undecided:
        return "This deal was picked as winnable, but so few stocks win it that no chance is known."
    return f"At the start, your chance by following the hints was {about(start)}."


def _last_win(number: int, step: Step) -> str:
    went = phrase("The last win went at move {}, {}", number, step.move).text
    if step.verdict == "bad luck":
        return f"{went}, and that was bad luck:{step.remark.partition(', but')[2]}"
    better = step.remark.partition(", because")[0]
    if step.verdict == "mistake":
        return f"{went}, and that was a{better[1:]}."
    if step.verdict:
        return f"{went}; {better[0].lower()}{better[1:]}."
    return f"{went}, when you had seen every card."


def _costliest(view: View, number: int, step: Step) -> str:
    played = next(worth for worth in worths_of(view) if worth.move == step.move)
    return f"move {number}, which took your chance from {about(chance_of(view))} to {about(played)}"


def _summary(
    views: Sequence[View], steps: Sequence[Step], lost_after: int | None
) -> tuple[str, int | None]:
    """The start, the end and whose doing that was; and the one move that this names, if any."""
    opening, start, status = _opening(views[0], lost_after), chance_of(views[0]), views[-1].status
    if not steps:
        return f"{opening} No move has been played.", None
    if start.exact and not start.chance:
        return f"{opening} No play could have won it, so none of your moves was a mistake.", None
    mistakes = [number for number, step in enumerate(steps, 1) if step.verdict == "mistake"]
    made = f"You made {len(mistakes) or 'no'} clear {'mistakes' if mistakes[1:] else 'mistake'}"
    if lost_after:
        ending = _last_win(lost_after, steps[lost_after - 1])
        return f"{opening} {ending} {made}{' in all' if mistakes else ''}.", lost_after
    if status == "won":
        ending = f"You won in {len(steps)} {'moves' if steps[1:] else 'move'}."
    elif status == "playing":
        ending = f"Your chance is now {about(chance_of(views[-1]))}."
    elif lost_after == 0:
        hidden = ", which you could not have known" if views[0].unseen else ""
        ending = f"No play could have won with the cards in this order{hidden}."
    else:
        ending = "The solver could not tell in time where the last win went."
    if not mistakes:
        return f"{opening} {ending} {made}.", None
    worst = max(mistakes, key=lambda number: steps[number - 1].cost)
    which = "; the costliest was" if mistakes[1:] else ", at"
    costliest = _costliest(views[worst - 1], worst, steps[worst - 1])
    return f"{opening} {ending} {made}{which} {costliest}.", worst


def accuracy_of(mistakes: int, choices: int) -> float | None:
    """The share of the real choices that were made without a mistake, if there were any."""
    return 1 - mistakes / choices if choices else None


@dataclass(frozen=True, repr=False)
class Review:
    """What ``review`` found. ``opening``, less the costs, plus the luck, is the last chance.

    Attributes:
        summary: two or three sentences on the game.
        opening: the chance to win before the first move, by following the hints.
        steps: for each move its ``move``, ``chance``, ``cost``, ``luck``, ``exact``, ``verdict``
            (``"mistake"``, ``"doubtful"``, ``"bad luck"`` or ``""``), ``better`` move, ``remark``,
            a mistake's ``kind``, whether it was a ``real_choice``, and the remark's ``cards``.
        notes: what the chances take for granted.
        key_move: the number, from 1, of the move that the summary names, if it names one.
        lost_after: in a lost game, after how many moves the real deal had no win left: 0 if it
            never had one, and ``None`` if the solver could not tell.
    """

    summary: str
    opening: float
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    key_move: int | None = None
    lost_after: int | None = None

    @property
    def accuracy(self) -> float | None:
        """The share of the real choices that had no mistake, or ``None`` if there were none.

        A choice is real if some tempting move would have been a mistake. So forced moves, kings
        and hopeless positions do not count.
        """
        choices = [step for step in self.steps if step.real_choice]
        return accuracy_of(sum(step.verdict == "mistake" for step in choices), len(choices))

    def __setstate__(self, state: dict[str, Any]) -> None:
        steps = (
            s._replace(cards=s.cards or solver.cards_in_pickle(s.remark)) for s in state["steps"]
        )
        vars(self).update(state, steps=tuple(steps))

    def to_frame(self) -> pd.DataFrame:
        """``steps`` as a table, with the moves numbered from 1."""
        import pandas as pd

        index = pd.RangeIndex(1, len(self.steps) + 1, name="number")
        frame = pd.DataFrame(list(self.steps), index, list(Step._fields), dtype=object)
        types = {"chance": float, "cost": float, "luck": float, "exact": bool, "real_choice": bool}
        return frame.drop(columns="cards").astype(types)

    def plot(self, ax: Axes | None = None) -> Axes:
        """The chance after each move, dashed where it is estimated, with the mistakes marked."""
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        opening, steps = self.opening, self.steps
        ax = axes(ax)
        chances = [opening, *(step.chance for step in steps)]
        for exact, style, label in ((False, "--", "estimated chance"), (True, "-", "exact chance")):
            xs: list[float] = []
            ys: list[float] = []
            for n, step in enumerate(steps, 1):
                if step.exact == exact:
                    joined = n > 1 and steps[n - 2].exact == exact
                    xs += [n] if joined else [float("nan"), n - 1, n]
                    ys += chances[n : n + 1] if joined else [float("nan"), *chances[n - 1 : n + 1]]
            if xs:
                ax.plot(xs, ys, style, color=LAPIS, label=label)
        ax.plot([0], [opening], ".", color=LAPIS)
        for verdict, marker, color in (
            ("mistake", "v", RED),
            ("doubtful", "v", GOLD),
            ("bad luck", "o", GOLD),
        ):
            marked = [(n, step) for n, step in enumerate(steps, 1) if step.verdict == verdict]
            if marked:
                points = [n for n, _ in marked], [step.chance for _, step in marked]
                ax.plot(*points, marker, color=color, markersize=9, label=verdict, clip_on=False)
        top = min(1, 1.25 * max(chances)) or 1
        ax.set(xlabel="moves played", ylabel="chance to win, following the hints")
        ax.set(xlim=(-0.5, max(len(steps), 1) + 0.5), ylim=(-0.03 * top, 1.03 * top))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        if steps:
            ax.legend(frameon=False, ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1))
        return ax

    def _marked(self) -> list[str]:
        steps = enumerate(self.steps, 1)
        return [f"Move {n}, {step.move}. {step.remark}" for n, step in steps if step.verdict]

    def __repr__(self) -> str:
        return "\n".join([self.summary, *(f"  {line}" for line in self._marked()), *self.notes])

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(line)}</li>" for line in self._marked())
        notes = "".join(f"<p><i>{escape(note)}</i></p>" for note in self.notes)
        return f"<p>{escape(self.summary)}</p>{f'<ul>{items}</ul>' if items else ''}{notes}"


def review_game(game: Game, progress: bool) -> Review:
    """``review``, for one game."""
    view_for_help(game)
    game = game.copy()  # clicks may go on meanwhile
    views, moves, steps = game.views, game.history, list[Step]()
    lost_after = solver.lost_after(game, _NODES if solver.is_compiled() else _PLAIN_NODES)
    with progress_bar("review", len(moves), "moves", progress) as bar:
        for at, move in enumerate(moves):
            steps.append(step_of(views[at], move, views[at + 1], at + 1 == lost_after))
            bar.update()
    summary, key_move = _summary(views, steps, lost_after)
    if not solver.is_compiled() and not all(step.exact for step in steps):
        summary += f" {ROUGH}"
    notes = tuple(dict.fromkeys(notes_on(views[0]) + notes_on(views[-1])))
    opening = float(chance_of(views[0]).chance)
    return Review(summary, opening, tuple(steps), notes, key_move, lost_after)
