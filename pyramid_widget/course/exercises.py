"""An exercise: a question, a position for each student, and the mistakes to look out for."""

# The functions here are friends of ``Exercise``, and stay out of its public methods.
# ruff: noqa: SLF001

from __future__ import annotations

import numbers
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from ..common.messages import a_few, html_lines, quote, warn, whole_number
from ..common.seeds import series_seed
from ..common.tables import as_cell
from ..game import FULL, Game, Move, View, first_seed
from ..odds import Answer, Event, Variable, as_event, expectation, probability
from ..solver import best_chance
from .checking import (
    Asked,
    Feedback,
    Key,
    Value,
    as_answer,
    as_number,
    judge,
    not_an_answer,
    record_later,
    unnoticed,
)
from .students import (
    NO_NAME,
    NOBODY,
    ClassList,
    Student,
    is_named,
    lab_title,
    owner,
    read_class,
    seed_for,
    tidy,
)

if TYPE_CHECKING:
    import pandas as pd

Quantity = Variable | Value | str | Sequence[str] | Callable[[Any], Any]

#: An exercise on a page, with the position and the key to show.
Shown = tuple["Exercise", Any, Key | None]
#: How many deals ``require=`` may turn down.
_MOST_DEALS = 2000
_NO_ANSWER = "no answer on this deal"

#: The student that each game was set up for, and its first position's digest.
_dealt_to: WeakKeyDictionary[Game, tuple[str, str]] = WeakKeyDictionary()


class UnsuitableError(ValueError):
    """The exercise has no answer in this position."""


def _moves_in(quantity: object) -> list[Move]:
    """The moves that a move, a hint or a list of them stands for. Anything else gives none."""
    given = quantity if isinstance(quantity, list | tuple | set) else [quantity]
    moves = [move for move in map(as_answer, given) if isinstance(move, Move)]
    return moves if len(moves) == len(given) else []


def _check_quantity(what: str, quantity: object) -> None:
    if isinstance(quantity, Variable | numbers.Real) or callable(quantity) or _moves_in(quantity):
        return
    kinds = "an event, a variable, a number, a move or a function of the position"
    raise TypeError(f"{what} is {kinds}, not {quote(quantity)}")


def _move_key(answer: object, position: object) -> Key:
    """A list of moves is taken as it is. One move stands for all that give as good a chance."""
    first, *others = moves = _moves_in(answer)
    view = position.view if isinstance(position, Game) else position
    if not isinstance(view, View):
        raise TypeError("an answer that is a move needs a game for its position")
    if not all(move in view.legal_moves for move in moves):
        raise UnsuitableError("its answer is not a legal move")
    if isinstance(answer, list | tuple | set) or len(view.legal_moves) == 1:
        return Key(first, {}, "", tuple(others))
    after = best_chance(view).after
    rivals = {move: chance for move, chance in after.items() if move != first}
    as_good = [move for move, chance in rivals.items() if chance.low >= after[first].high]
    if any(move not in as_good and rivals[move].high >= after[first].low for move in rivals):
        raise UnsuitableError("it is too large to tell which moves are as good: list them all")
    chances = (f"after {move}: {c.exact}" for move, c in after.items() if c.exact is not None)
    return Key(first, {}, "\n".join(["the best chance to win", *chances]), tuple(as_good))


def amount(name: str, value: object) -> float:
    """Check an argument that is a number of points, or the like."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and 0 <= float(value) < inf:
        return int(float(value)) if float(value).is_integer() else float(value)
    raise ValueError(f"{name} must be a number from 0 up, not {quote(value)}")


def _digest(*facts: object) -> str:
    return f"{zlib.crc32(' '.join(map(str, facts)).encode(errors='replace')):08x}"


def _digest_of(position: Any) -> str:
    """A short name for what a player can see of a game, or for a study's deals; or ``""``.

    Notebooks record it, so it may never change.
    """
    if isinstance(position, Game):
        view, unseen = position.view, sorted(map(str, position.view.unseen))
        rows = [*view.pyramid, *view.piles, [view.stored], view.stock, unseen]
        return _digest(*(",".join(map(str, row)) for row in rows))
    runs = getattr(position, "first", position)
    return _digest(runs.seed, runs.n) if hasattr(runs, "seed") and hasattr(runs, "n") else ""


class Solved(NamedTuple):
    """A student's position, or ``None`` if it does not bear on the answer, and its key."""

    position: Any
    key: Key
    #: What a check on that position records.
    asked: Asked


class Exercise:
    """A question with a number or a move for its answer, which differs from student to student.

    Args:
        name: what feedback, keys and grades call it.
        answer: an event, for its probability; a variable, for its mean; a number; a move, for
            which any that is as good is right; a list of the right moves; or a function from the
            position to one of those. A ``float`` needs only three figures. The function may return
            a pair instead: the answer, and a dict of more ``mistakes``. Leave it out of the copy
            that students get, and its check only records their answer.
        text: the question, for handouts and feedback. An event or a variable can word its own.
        given: an event to condition the answer on.
        mistakes: from what to tell the student, to the answer that the mistake gives, in any of
            the same forms.
        position: how many cards are drawn from the student's classic deal; or a function from
            their seed to a game, or to anything else that ``answer`` takes; or ``None`` to ask
            before dealing.
        require: a test of the position. A student whose deal fails it gets the next in their
            series. It sees the unseen cards reshuffled, so that the odds stay true.
        lab: exercises with the same ``lab`` share each student's seed, ``lab_seed(lab, name)``.
            It is the exercise's name unless given.
        about: the type of the position. With ``position=None``, the exercise is about the
            student's own work of that type, which is checked as it stands and has no key.
        points: what a right answer adds to the score.
        tolerance: how far an answer may be from the right one, in place of the usual rule.

    >>> from pyramid_widget import next_card
    >>> king = Exercise("king", next_card(rank="K"), position=6, mistakes={"look again": 4 / 52})
    >>> king.check(4 / 52, name="Ada")
    ✗ Not yet: look again.
    """

    points: float = 1
    tolerance: float | None = None
    text: str = ""
    _require: Callable[[Any], object] | None = None
    #: Whose question it is, as its records say.
    _source = "own"

    def __init__(
        self,
        name: str,
        answer: Quantity | None = None,
        *,
        text: str = "",
        given: Event | None = None,
        mistakes: Mapping[str, Quantity] | None = None,
        position: int | Callable[[str], Any] | None = 0,
        require: Callable[[Any], object] | None = None,
        lab: int | str | None = None,
        about: type | None = None,
        points: float = 1,
        tolerance: float | None = None,
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise TypeError(f"an exercise's name comes first, as text, not {quote(name)}")
        if answer is not None:
            _check_quantity("the answer", answer)
        mistakes = dict(mistakes or {})
        for words, value in mistakes.items():
            if not isinstance(words, str):
                raise TypeError("mistakes go from the words to the answer: {'too few': 3}")
            _check_quantity(f"the mistake {quote(words)}", value)
        if position is not None and not callable(position):
            other = " of draws, or a function from a seed to a game"
            position, about = whole_number("position", position, least=0, other=other), Game
            if position > FULL.stock:
                raise ValueError(f"the stock has {FULL.stock} cards to draw, not {position}")
        if not isinstance(text, str):
            raise TypeError(f"text is the question, in quotes, not {quote(text)}")
        if require is not None and (position is None or not callable(require)):
            raise TypeError("require must be a function of the position, and needs position=")
        self.name, self.text, self._require = name, text.strip(), require
        own_lab = f"#{name}" if name.strip().isdigit() else name
        self.lab = lab_title(own_lab if lab is None else lab)
        self._answer, self._mistakes = answer, mistakes
        self._given = None if given is None else as_event(given)
        self._position, self._about = position, about
        self.points = amount("points", points)
        self.tolerance = None if tolerance is None else amount("tolerance", tolerance)

    def __repr__(self) -> str:
        return f"<Exercise {self.name}>"

    def _repr_html_(self) -> str | None:
        return html_lines([self.text]) if self.text else None

    @property
    def has_key(self) -> bool:
        """Whether a student's name is enough to work out the answer."""
        return self._position is not None or self._about is None

    def position(self, name: str) -> Any:
        """A student's position, made afresh. It stays theirs whatever is then played or dealt.

        Args:
            name: the student's name or id, as they type it.
        """
        if self._position is None:
            raise ValueError(f"exercise {self.name} sets up no position")
        position = self._position_of(name)
        if isinstance(position, Game):
            _dealt_to[position] = tidy(name), _digest_of(position)
        return position

    def _position_of(self, name: str) -> Any:
        return None if self._position is None else self._deal(self._seed_of(name))

    def _seed_of(self, name: str) -> str:
        """The first seed of a student's series whose deal passes ``require``."""
        first = seed_for(self.lab, name if is_named(name) else NOBODY)
        if self._require is None:
            return first
        for seed in chain([first], (series_seed(first, i) for i in range(_MOST_DEALS - 1))):
            dealt = self._deal(seed)
            if self._require(dealt.view.sample_game(0) if isinstance(dealt, Game) else dealt):
                return seed
        raise ValueError(f"none of {_MOST_DEALS:,} deals passes the require= of {self.name}")

    def _deal(self, seed: str) -> Any:
        if not callable(self._position):
            game = Game(seed=seed)
            game.play(["draw"] * (self._position or 0))
            return game
        position = self._position(seed)
        if position is None:
            raise TypeError(f"the position function of exercise {self.name} returned nothing")
        return position.copy() if isinstance(position, Game) else position

    def _value(self, quantity: object, position: Any, given: Event | None = None) -> Value:
        if isinstance(quantity, Variable):
            ask = probability if isinstance(quantity, Event) else expectation
            try:
                return ask(quantity, position, given)  # type: ignore[arg-type]
            except ValueError as error:
                raise UnsuitableError(str(error)) from None
        if given is not None:
            raise TypeError(
                f"exercise {self.name} cannot condition a number: with given=, "
                "the answer is an event or a variable"
            )
        if moves := _moves_in(quantity):
            return moves[0]
        if isinstance(quantity, list | tuple | set) and not quantity:
            raise UnsuitableError("its list of moves is empty")
        number = as_number(quantity)
        if isinstance(quantity, str) or number is None:
            raise TypeError(f"exercise {self.name} needs a number, but got {quote(quantity)}")
        return quantity if isinstance(quantity, int) else number

    def _key_at(self, position: Any) -> Key:
        def resolved(quantity: Quantity) -> Any:
            own = position.copy() if isinstance(position, Game) else position
            try:
                return quantity(own) if callable(quantity) else quantity
            except ZeroDivisionError:
                raise UnsuitableError("its answer divides by zero") from None

        if self._answer is None:
            raise ValueError(
                f"exercise {self.name} was made without its answer, for handing out: "
                "keys and marks need your own copy, which has it"
            )
        found = resolved(self._answer)
        has_mistakes = isinstance(found, tuple) and any(isinstance(x, Mapping) for x in found)
        key = Key(*found) if has_mistakes else Key(found, {})
        mistakes = {}
        for words, quantity in {**self._mistakes, **key.mistakes}.items():
            with suppress(UnsuitableError):  # nobody can make that mistake here
                mistakes[words] = self._value(resolved(quantity), position)
        answer = self._value(key.answer, position, self._given)
        if isinstance(answer, Move):
            key = _move_key(key.answer, position)
        working = getattr(answer, "working", "") or getattr(key.answer, "working", key.working)
        return Key(answer, mistakes, working, key.also)

    def _is_constant(self) -> bool:
        quantities = self._answer, *self._mistakes.values()
        return all(isinstance(quantity, numbers.Real) for quantity in quantities)

    def _asked(self, position: Any) -> Asked:
        """What a check on this position records about its question."""
        question = self._source
        if isinstance(self._answer, Variable):
            question += f" {_digest(self._answer, self._given)}"
        return Asked(self.lab, question, _digest_of(position))

    def key(
        self, students: ClassList, *, seeds: bool = False, by: str | None = None
    ) -> pd.DataFrame:
        """The right answers, as ``answer_key`` gives them.

        It warns of students who have no answer, or for whom a named mistake gives the right one.

        Args:
            students: a class list, as in ``answer_key``.
            seeds: add each student's seed.
            by: the heading of the column that students type in place of their name.
        """
        return key_table([self], read_class(students, by), seeds)

    def check(self, answer: object, about: object = None, name: str | None = None) -> Feedback:
        """Say whether an answer is right for the student's position, whatever their board shows.

        Args:
            answer: a number, a ``Fraction``, a move, or text such as ``"3/24"`` or ``"6h 7s"``.
            about: the student's game, board, runs or comparison. If it is no student's, and there
                is no ``name``, it is taken as it stands.
            name: the student, if ``about`` does not tell.
        """
        if isinstance(about, str) and name is None:
            about, name = None, about
        on_its_board = getattr(about, "game", None)
        if isinstance(on_its_board, Game):
            about = on_its_board
        if name is None and isinstance(about, Game) and about in _dealt_to:
            name = _dealt_to[about][0]
        student = self._student(about) if name is None else tidy(name)
        if self._about and not isinstance(about, self._about):
            about = None
        needs_position = self._position is not None and student is None
        if about is None and (needs_position or not self.has_key):
            kind = self._about.__name__ if self._about else "position"
            raise TypeError(f"exercise {self.name} is about your {kind}: pass it too")
        given, position = as_answer(answer), None
        # A notebook that passes a name must have one. The others get lab_seed's warning.
        if name is not None and not is_named(name):
            verdict = Feedback(False, NO_NAME)
        elif given is None and (self._source == "labs" or isinstance(self._answer, Variable)):
            verdict = Feedback(False, not_an_answer(answer))
        elif given is None:
            kinds = "a number such as 3 / 8 or, if one is asked for, a move such as '6h 7s'"
            verdict = Feedback(False, not_an_answer(answer, kinds))
        else:
            position = self._judged_on(about, student)
            try:
                verdict = self._judge(given, position, about)
            except UnsuitableError as error:
                verdict = Feedback(False, f"This cannot be checked here, because {error}.")
        asked = self._asked(position if self.has_key else None)
        feedback = replace(verdict, name=student, exercise=self.name, answer=given, _asked=asked)
        record_later(feedback)
        return feedback

    def _student(self, about: object) -> str | None:
        if isinstance(about, Game):
            seed = re.sub(r"#\d+$", "", str(about.seed)) if self._require else about.seed
            return owner(self.lab, seed) or owner(self.lab, first_seed(about))
        return owner(self.lab, getattr(getattr(about, "first", about), "seed", None))

    def _judged_on(self, about: object, student: str | None) -> Any:
        """The student's own position if there is one, and otherwise what was passed."""
        if self._is_constant() or (self._position is None and not self._about):
            return None
        return about if self._position is None or student is None else self._position_of(student)

    def _judge(self, answer: Value, position: Any, about: object) -> Feedback:
        if self._answer is None:
            exactly = f" It must be within {self.tolerance:g}." if self.tolerance else ""
            return Feedback(None, f"Recorded, to be marked once you hand it in.{exactly}")
        key = self._key_at(position)
        verdict = judge(answer, key, self.tolerance)
        if key.moves and isinstance(answer, Move) and answer not in position.legal_moves:
            verdict = Feedback(False, f"Not yet: {answer} is not a legal move in your position.")
        if verdict or about is None or position is None or about is position:
            return verdict
        try:
            shown = self._key_at(about)
        except UnsuitableError:
            shown = None
        if shown and shown.answer == key.answer:
            return verdict
        place, way_back = self._way_back(about, position)
        if shown and shown.accepts(answer, self.tolerance):
            return Feedback(False, f"That is right for {place}, but {way_back}")
        return Feedback(False, f"{verdict.message} Do not work from {place}: {way_back}")

    def _way_back(self, about: object, position: Any) -> tuple[str, str]:
        if not isinstance(about, Game) or not isinstance(position, Game):
            return "the results that you have now", (
                "the exercise is about those that the notebook first asked for. "
                "To get back, put that cell as it was, and run it again."
            )
        own = _digest_of(position)
        if first_seed(about) != position.seed or _dealt_to.get(about, ("", own))[1] != own:
            labs = self._source == "labs"
            call = f'lab.position("{self.name}")' if labs else f"{self.name}.position(name)"
            call = call if labs or self.name.isidentifier() else "its .position(name)"
            return "that board", f"this exercise has a position of its own, which {call} gives."
        again = "To get back, run the cell that made this board again"
        if isinstance(self._position, int) and self._position:
            left = len(position.stock)
            words = f"your own deal with {left} cards in the stock. {again}, and stop at {left}."
        else:
            words = f"the position that you were first given. {again}."
        return "where your board has got to", f"the exercise is about {words}"


class LabExercise(Exercise):
    """One of the labs' exercises, whose records say so."""

    _source = "labs"


def solved(exercise: Exercise, name: str) -> Solved:
    """A student's position and key."""
    position = None if exercise._is_constant() else exercise._position_of(name)
    return Solved(position, exercise._key_at(position), exercise._asked(position))


def wording(exercise: Exercise) -> str:
    """The question: the instructor's text, or else what an event or a variable can say."""
    asked = exercise._answer
    if exercise.text or not isinstance(asked, Variable):
        return exercise.text
    given = "" if exercise._given is None else f", given that {exercise._given}"
    what = "probability that" if isinstance(asked, Event) else "mean of"
    return f"What is the {what} {asked}{given}?"


def _legible(key: Key) -> object:
    """pandas shows a float to six places, which would make a small p-value 0."""
    answer = Fraction(key.answer) if isinstance(key.answer, Answer) else key.answer
    if isinstance(answer, float) and 0 < abs(answer) < 0.001:
        return Decimal(f"{answer:.5e}")
    return key.moves or answer


def solved_for(exercise: Exercise, names: Sequence[str]) -> list[Solved | None]:
    """Each student's key, if their deal has one. It warns where your exercise suits a deal ill."""
    found, doubts = list[Solved | None](), []
    for name in names:
        try:
            own = solved(exercise, name)
        except UnsuitableError as error:
            found.append(None)
            doubts.append(f"{name}: no answer, because {error}")
            continue
        found.append(own)
        right = unnoticed(own.key, exercise.tolerance)
        doubts += [f"{name}: the mistake {quote(words)} is right" for words in right]
        if own.key.moves and {*own.position.legal_moves} <= {own.key.answer, *own.key.also}:
            doubts.append(f"{name}: every move is right")
    if doubts and not isinstance(exercise, LabExercise):
        heading = f"exercise {exercise.name} does not suit every deal, which require= can mend:"
        warn("\n- ".join([heading, *a_few(doubts)]))
    return found


def to_print(exercise: Exercise, names: Sequence[str], with_key: bool) -> Iterator[Shown]:
    """What each student's sheet shows. A deal with no answer is refused before it is printed."""
    what = f"exercise {exercise.name}"
    if not exercise.has_key:
        raise ValueError(f"{what} is about a student's own work: leave it out")
    if not (wording(exercise) or isinstance(exercise, LabExercise)):
        raise ValueError(f"{what} has no wording to print: give it text=")
    if exercise._answer is None and not with_key:
        yield from ((exercise, exercise._position_of(name), None) for name in names)
        return
    for name, own in zip(names, solved_for(exercise, names), strict=True):
        if own is None:
            advice = "give it a require= that passes over such deals"
            raise ValueError(f"{what} has no answer for {name}: {advice}")
        # A plain number has no position, unless one was asked for.
        is_set = own.position is None and exercise._position != 0
        yield exercise, exercise._position_of(name) if is_set else own.position, own.key


def key_table(
    exercises: Collection[Exercise], students: list[Student], seeds: bool
) -> pd.DataFrame:
    """The right answers, with a row a student."""
    import pandas as pd

    names, columns = [student.types for student in students], dict[str, list[object]]()
    one_lab = len({exercise.lab for exercise in exercises}) == 1
    for exercise in exercises:
        if seeds:
            heading = "seed" if one_lab else f"{exercise.lab} seed"
            columns[heading] = [seed_for(exercise.lab, name) for name in names]
        if seeds and exercise._require:
            columns[f"{exercise.name} seed"] = [exercise._seed_of(name) for name in names]
        if exercise.has_key:
            found = solved_for(exercise, names)
            columns[exercise.name] = [_legible(one.key) if one else _NO_ANSWER for one in found]
        else:
            columns[exercise.name] = ["depends on their strategy"] * len(names)
    index = pd.Index([as_cell(student.label) for student in students], name="student")
    return pd.DataFrame(columns, index=index, dtype=object)
