"""A class's results, put together."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from ..common.files import PathLike
from ..common.hand_ins import HandIn, hand_ins
from ..common.messages import a_few, warn
from ..game import InvalidSaveError
from .deals import GIVEN, UNIFORM
from .result_files import NotResultsError, read_runs
from .runs import Rate, Runs

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_TABLES = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
#: The files that are read, and their greatest sizes. 100 MB of text holds about a million games.
_KINDS = {**dict.fromkeys((*_TABLES, ".txt"), 100_000_000), ".xlsx": 5_000_000}


class Pool(Rate):
    """What ``pool`` returns: the totals, as in ``Runs``, and each student's part.

    Attributes:
        runs: a dict from student to ``Runs``. A second run under one name gets ``" (2)"``.
        skipped: a line for each file that was left out, with its path and the reason.
    """

    skipped: tuple[str, ...] = ()

    def __init__(self, runs: dict[str, Runs], skipped: Iterable[str] = ()) -> None:
        parts = list(runs.values())
        name = " + ".join(dict.fromkeys(part.name for part in parts))
        wins, unknown = sum(part.wins for part in parts), sum(part.unknown for part in parts)
        super().__init__(name, parts[0].rules, wins, unknown, sum(part.n for part in parts))
        self.runs, self.skipped, self.shuffle = runs, tuple(skipped), parts[0].shuffle

    def _lines(self) -> list[str]:
        mixed = len({part.name for part in self.runs.values()}) > 1
        note = " of different strategies, so this is no one strategy's rate" if mixed else ""
        noun = "runs" if len(self.runs) > 1 else "run"
        total = f"pooled from {len(self.runs)} {noun}{note}"
        if self.shuffle != UNIFORM:
            total += f"; shuffle: {self.shuffle}, not the uniform one"
        return [*super()._lines(), total, *(f"skipped: {line}" for line in a_few(self.skipped))]

    def to_frame(self) -> pd.DataFrame:
        """A row a deal, as in ``Runs.to_frame``, with ``student`` and ``strategy`` columns."""
        import pandas as pd

        frames = [r.to_frame().assign(student=who, strategy=r.name) for who, r in self.runs.items()]
        return pd.concat(frames, ignore_index=True)

    def plot(self, true_value: float | Fraction | None = None, *, ax: Axes | None = None) -> Axes:
        """Draw each student's interval.

        Args:
            true_value: the rate to draw them against. The default is the pooled rate.
            ax: matplotlib axes to draw on, in place of new ones.
        """
        return plot_intervals(self.runs, true_value, ax=ax)


def _labelled(runs: list[Runs]) -> list[tuple[str, Runs]]:
    """Label runs by what differs among them, and number those that are still alike."""
    facts = [
        (run.name, str(run.rules), run.shuffle, f"seed {run.seed}", f"{run.n:,} deals")
        for run in runs
    ]
    labels: list[tuple[str, ...]] = [()] * len(runs)
    for column in zip(*facts, strict=True):
        longer = [(*label, fact) for label, fact in zip(labels, column, strict=True)]
        if len({*longer}) > len({*labels}):
            labels = longer
    named: dict[str, Runs] = {}
    for label, run in zip(labels, runs, strict=True):
        text = str(run.seed) if label == (f"seed {run.seed}",) else ", ".join(label)
        named[_unused(text or run.name, named)] = run
    return list(named.items())


def _unused(name: str, taken: Mapping[str, Runs]) -> str:
    unused, copy = name, 1
    while unused in taken:
        copy += 1
        unused = f"{name} ({copy})"
    return unused


def plot_intervals(
    runs: Runs | Iterable[Runs] | Mapping[str, Runs],
    true_value: float | Fraction | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw many runs' intervals, one above another.

    Args:
        runs: a list of runs, or a dict whose keys label them. In a list, they are labelled by
            whichever of their strategies, rules, shuffles, seeds and lengths differ.
        true_value: the rate to draw them against. The default is their pooled rate.
        ax: matplotlib axes to draw on, in place of new ones.
    """
    from .plots import plot_intervals as draw

    runs = [runs] if isinstance(runs, Runs) else runs
    named = list(runs.items()) if isinstance(runs, Mapping) else _labelled(list(runs))
    if not named:
        raise ValueError("there are no runs to plot")
    if true_value is not None and not 0 <= true_value <= 1:
        raise ValueError(f"true_value is a proportion from 0 to 1, not {true_value}")
    return draw(named, None if true_value is None else float(true_value), ax)


class _Entry(NamedTuple):
    path: str
    student: str
    runs: Runs


def _read(source: PathLike | Iterable[PathLike]) -> tuple[list[_Entry], list[str], list[str]]:
    """The runs, the files that are bad, and the files that are not results at all."""
    entries: list[_Entry] = []
    bad: list[str] = []
    others: list[str] = []
    tables, workbooks = set(), []

    def read(file: HandIn, stem: str, data: bytes) -> None:
        try:
            unsigned = re.sub(r"(?i)(\.[ct]sv)?\.\w+$", "", str(file.name))
            for student, runs in read_runs(data):
                entries.append(_Entry(file.path, student or unsigned, runs))
            tables.add(stem)
        except ValueError as error:
            is_note = file.name.suffix.lower() == ".txt" and not stem.lower().endswith(_TABLES)
            harmless = is_note and isinstance(error, NotResultsError)
            (others if harmless else bad).append(f"{file.path} {error}")

    for file in hand_ins(source, _KINDS):
        stem = file.path.removesuffix(file.name.suffix)
        if file.name.suffix.lower() in _WORKBOOKS and not file.name.name.startswith("."):
            workbooks.append((file, stem))
        elif file.data is not None:
            read(file, stem, file.data)
        else:
            (bad if file.damaged else others).append(f"{file.path} {file.why}")
    for file, stem in workbooks:
        if stem in tables:
            others.append(f"{file.path} is a workbook, and the CSV of that name was read")
        elif file.data:
            read(file, stem, file.data)
        else:
            bad.append(f"{file.path} is a workbook that cannot be read: save it as CSV")
    return entries, bad, others


def _all_alike(
    noun: str, of: Callable[[Runs], object], entries: list[_Entry], bad: list[str], skip_bad: bool
) -> list[_Entry]:
    """The entries with the commonest rules, or shuffle. A tie does not say which was meant."""
    groups: dict[object, list[_Entry]] = defaultdict(list)
    for entry in entries:
        groups[of(entry.runs)].append(entry)
    if len(groups) < 2:
        return entries
    most, *rest = sorted(groups.values(), key=len, reverse=True)
    if skip_bad and len(most) > len(rest[0]):
        bad += [
            f"{entry.path} has the {noun} {of(entry.runs)}, but most have {of(most[0].runs)}"
            for group in rest
            for entry in group
        ]
        return most
    mix = (f"{kind} in {', '.join(e.path for e in group)}" for kind, group in groups.items())
    bad.append(f"the {noun.removesuffix('s')}s are mixed: {'; '.join(mix)}")
    return [] if skip_bad else entries


def _is_saved_again(student: str, part: Runs, runs: Mapping[str, Runs]) -> bool:
    """Whether a student corrected the capitals of their name, and so saved a second file."""
    return any(
        name != student
        and name.casefold() == student.casefold()
        and earlier.to_frame().equals(part.to_frame())
        for name, earlier in runs.items()
    )


def pool(folder: PathLike | Iterable[PathLike], *, skip_bad: bool = False) -> Pool:
    """Read the files that ``Runs.save`` wrote, even if saved again as ``.xlsx``, and add them up.

    Args:
        folder: a folder, a zip, a file or a list of those. Subfolders and zips inside are read too.
            Files of other kinds are named in a warning, and in the result's ``skipped``.
        skip_bad: pool the good files, and name the bad in the same way. Of runs that share deals
            the first counts, and of mixed rules or shuffles the commonest.

    Raises:
        InvalidSaveError: naming every damaged file, any mix of rules or of shuffles, and runs that
            share deals.
    """
    folder = folder if isinstance(folder, str | os.PathLike | Runs) else list(folder)
    if any(isinstance(part, Runs) for part in (folder if isinstance(folder, list) else [folder])):
        raise TypeError("pool reads files: write each with runs.save(path), and pass the folder")
    entries, bad, others = _read(folder)
    runs: dict[str, Runs] = {}
    entries = _all_alike("rules", lambda part: part.rules, entries, bad, skip_bad)
    entries = _all_alike("shuffle", lambda part: part.shuffle, entries, bad, skip_bad)
    first: dict[object, str] = {}
    for path, student, part in entries:
        given = part.shuffle == GIVEN
        marks: list[object] = list(part.deals) if given else [part.seed]
        earlier = next((first[mark] for mark in marks if mark in first), None)
        if earlier and _is_saved_again(student, part, runs):
            others.append(f"{path} is {earlier} again, with other capitals in the name")
        elif earlier:
            shared = "some deals" if given else f"seed {part.seed!r}, and so the same deals"
            outcome = "; only the first counts" if skip_bad else ""
            bad.append(f"{earlier} and {path} are duplicates: they share {shared}{outcome}")
        else:
            first |= dict.fromkeys(marks, path)
            runs[_unused(student, runs)] = part
    if not runs or (bad and not skip_bad):
        problems = bad or ["there are no CSV files of results", *others[:10]]
        advice = "\nTo pool the good files without these, pass skip_bad=True." if runs else ""
        raise InvalidSaveError("\n- ".join(["these results cannot be pooled:", *problems]) + advice)
    skipped = bad + others
    if skipped:
        warn("\n- ".join(["pool skipped these:", *a_few(skipped)]))
    return Pool(runs, skipped)
