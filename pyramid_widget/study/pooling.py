"""A class's results, put together."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from ..game import InvalidSaveError, PathLike, Rules, Seed
from .result_files import read_runs
from .runs import Rate, Runs

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


class Pool(Rate):
    """What ``pool`` returns: the totals, as in ``Runs``, and each student's part.

    Attributes:
        runs: a dict from student to ``Runs``. A second run under one name gets ``" (2)"``.
    """

    def __init__(self, runs: dict[str, Runs]) -> None:
        parts = list(runs.values())
        super().__init__(
            " + ".join(dict.fromkeys(part.name for part in parts)),
            parts[0].rules,
            sum(part.wins for part in parts),
            sum(part.unknown for part in parts),
            sum(part.n for part in parts),
        )
        self.runs = runs

    def _lines(self) -> list[str]:
        mixed = len({part.name for part in self.runs.values()}) > 1
        note = " of different strategies, so this is no one strategy's rate" if mixed else ""
        return [*super()._lines(), f"pooled from {len(self.runs)} runs{note}"]

    def to_frame(self) -> pd.DataFrame:
        """A row a deal, as in ``Runs.to_frame``, with ``student`` and ``strategy`` columns."""
        import pandas as pd

        frames = [
            part.to_frame().assign(student=student, strategy=part.name)
            for student, part in self.runs.items()
        ]
        return pd.concat(frames, ignore_index=True)

    def plot(self, true_value: float | Fraction | None = None, *, ax: Axes | None = None) -> Axes:
        """Draw each student's interval against a true value, or else the pooled rate."""
        return plot_intervals(self.runs, true_value, ax=ax)


def plot_intervals(
    runs: Runs | Iterable[Runs] | Mapping[str, Runs],
    true_value: float | Fraction | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw many runs' intervals against one true value, or else their pooled rate."""
    from . import plots

    runs = [runs] if isinstance(runs, Runs) else runs
    named = list(runs.items()) if isinstance(runs, Mapping) else [(str(r.seed), r) for r in runs]
    if not named:
        raise ValueError("there are no runs to plot")
    if true_value is not None and not 0 <= true_value <= 1:
        raise ValueError(f"true_value is a proportion from 0 to 1, not {true_value}")
    return plots.plot_intervals(named, None if true_value is None else float(true_value), ax)


def _files(source: PathLike | Iterable[PathLike], problems: list[str]) -> list[Path]:
    if isinstance(source, Runs):
        raise TypeError(
            "pool reads files: write each run with runs.save(path), and pass the folder"
        )
    if not isinstance(source, str | os.PathLike):
        return [path for part in source for path in _files(part, problems)]
    folder = Path(source).expanduser()
    if folder.is_file():
        return [folder]
    files = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "~$"))]
    tables = [path for path in files if path.suffix.lower() in (".csv", ".tsv") and path.is_file()]
    for path in files:
        if path.suffix.lower() in _WORKBOOKS and path.stem not in [t.stem for t in tables]:
            problems.append(f"{path.name} is a workbook: save it as CSV")
    return tables


def pool(folder: PathLike | Iterable[PathLike]) -> Pool:
    """Read the CSV files that ``Runs.save`` wrote, from a folder or a list, and add them up.

    Raises:
        InvalidSaveError: naming every damaged file, any mix of rules, and runs that share deals.
    """
    problems: list[str] = []
    runs: dict[str, Runs] = {}
    by_rules: dict[Rules, list[str]] = defaultdict(list)
    by_seed: dict[Seed, list[str]] = defaultdict(list)
    for path in _files(folder, problems):
        try:
            found = read_runs(path)
        except InvalidSaveError as error:
            problems.append(str(error))
            continue
        for student, part in found:
            name, copy = student, 1
            while name in runs:
                name = f"{student} ({(copy := copy + 1)})"
            runs[name] = part
            by_rules[part.rules].append(path.name)
            by_seed[part.seed].append(path.name)
    if len(by_rules) > 1:
        groups = (f"{rules} in {', '.join(names)}" for rules, names in by_rules.items())
        problems.append(f"the rules are mixed: {'; '.join(groups)}")
    problems += [
        f"{' and '.join(names)} are duplicates: they share seed {seed!r}, and so the same deals"
        for seed, names in by_seed.items()
        if len(names) > 1
    ]
    if problems or not runs:
        problems = problems or ["there are no CSV files"]
        raise InvalidSaveError("\n- ".join(["these results cannot be pooled:", *problems]))
    return Pool(runs)
