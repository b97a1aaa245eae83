"""Reads a room's forecasts: a column from a poll or a spreadsheet, or a show of hands in bands."""

from __future__ import annotations

import csv
import re
import unicodedata
from statistics import fmean
from typing import NamedTuple

MOST_FORECASTS, _MOST_CHARACTERS = 5000, 1_000_000
_NUMBER = r"(\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})"
_SIGN = r" ?(%|percent|per cent)?"
_FRACTION = re.compile(rf"{_NUMBER} *(?:[/\u2044÷]|in|out of|of) *{_NUMBER}")
_PLAIN = re.compile(_NUMBER + _SIGN)
_BAND = re.compile(rf"{_NUMBER}{_SIGN} *(?:[-–—]|to) *{_NUMBER}{_SIGN}")
_HANDS = re.compile(rf"(?P<band>{_BAND.pattern})[\s:;,=x×]+(?P<count>\d{{1,9}})(?: hands?)?")


class Poll(NamedTuple):
    """What was understood of some text."""

    #: Each forecast's name, if it has one, and its chance.
    guesses: list[tuple[str | None, float]]
    #: The lines that give no forecast.
    unread: list[str]
    #: How anything was read that could have meant something else.
    notes: list[str]


class _Answer(NamedTuple):
    value: float
    #: "share" or "percent" where the answer itself says which, and otherwise "bare".
    unit: str


def _answer(text: str) -> _Answer | None:
    """A chance, in the spellings of one forecast, or a band, which stands for its middle."""
    text = " ".join(text.lower().split())
    for pattern in (_FRACTION, _PLAIN, _BAND):
        match = pattern.fullmatch(text)
        if not match:
            continue
        numbers = [
            float(part.replace(",", "."))
            for part in match.groups()
            if part and re.search(r"\d", part)
        ]
        if pattern is _FRACTION:
            top, bottom = numbers
            return _Answer(top / bottom, "share") if 0 < bottom >= top else None
        if max(numbers) > 100 or numbers != sorted(numbers):
            return None
        is_percent = max(numbers) > 1 or "%" in text or "cent" in text
        return _Answer(fmean(numbers), "percent" if is_percent else "bare")
    return None


def _split_at_a_space(line: str) -> list[str]:
    """A name and the longest ending that is a chance. "Team 7,25" could be either, so is none."""
    starts = [0, *(gap.end() for gap in re.finditer(r"[\s:=]+", line))]
    for start in starts[-6:]:
        name, chance = line[:start].strip(" :="), line[start:]
        is_clear = not name or (re.search(r"[^\W\d]", name) and not re.search(r"[1-9]\d*,", chance))
        if is_clear and _answer(chance):
            return [name, chance]
    return ["", line]


def _cells(lines: list[str]) -> list[list[str]]:
    """Each line's cells. A comma between two digits is no reason to split at commas."""
    for mark, sign in (("\t", "\t"), (";", ";"), (",", r",(?!\d)|[^\d\s],")):
        if 2 * sum(bool(re.search(sign, line)) for line in lines) > len(lines):
            rows = (
                next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in lines
            )
            return [[cell.strip() for cell in row] for row in rows]
    return [_split_at_a_space(line.strip().strip('"')) for line in lines]


def _columns(rows: list[list[str]]) -> tuple[list[int], list[int]]:
    """The columns that are mostly chances, and the first two that are mostly names."""
    chances, names = [], []
    for at in range(min(max(map(len, rows)), 50)):
        cells = [row[at] for row in rows if row[at:] and row[at]]
        if cells and 2 * sum(_answer(cell) is not None for cell in cells) >= len(cells):
            chances.append(at)
        elif cells and not re.search(r"\d:\d\d|^[\W\d]*$", cells[-1]):
            names.append(at)
    return chances, [at for at in names if not chances or at < chances[-1]][:2] or names[:2]


def read_poll(text: str) -> Poll:
    """Raises ``ValueError`` past ``MOST_FORECASTS``."""
    too_many = ValueError(f"That is over {MOST_FORECASTS:,} forecasts, which is the most at once.")
    if len(text) > _MOST_CHARACTERS:
        raise too_many
    lines = [
        line[:1000] for line in unicodedata.normalize("NFKC", text).splitlines() if line.strip()
    ]
    if len(lines) > 2 * MOST_FORECASTS:
        raise too_many
    answers: list[tuple[str | None, _Answer]] = []
    others, unread, notes = [], [], []
    for line in lines:
        hands = _HANDS.fullmatch(line.strip().lower())
        if hands and (band := _answer(hands["band"])):
            answers += [(None, band)] * min(int(hands["count"]), MOST_FORECASTS + 1)
            notes = ["Each hand counts as the middle of its band."]
        else:
            others.append(line)
        if len(answers) > MOST_FORECASTS:
            raise too_many
    rows = _cells(others)
    chances, names = _columns(rows) if rows else ([], [])
    if chances[1:]:
        notes.append(f"Several columns hold numbers: the forecasts are column {chances[-1] + 1}.")
    for line, row in zip(others, rows, strict=True):
        # A line with a single cell is a forecast with no name, whatever the others hold.
        cell = row[0] if len(row) == 1 else "".join(row[chances[-1] :][:1]) if chances else ""
        if answer := _answer(cell):
            who = " ".join(row[at] for at in names if row[1:] and row[at:]).strip()
            answers.append((who[:80] or None, answer))
        else:
            unread.append(line.strip())
    if len(answers) > MOST_FORECASTS:
        raise too_many
    bare = [answer.value for _, answer in answers if answer.unit == "bare" and answer.value]
    percents = sum(answer.unit == "percent" for _, answer in answers)
    in_percent = len(bare) < percents and len(bare) <= max(percents // 4, 1)
    if bare and (percents or 1 in bare):
        notes.append(f"A bare {bare[0]:g} is read as {bare[0] * (1 if in_percent else 100):g}%.")
    scales = {"share": 1, "percent": 100, "bare": 100 if in_percent else 1}
    return Poll([(who, value / scales[unit]) for who, (value, unit) in answers], unread, notes)
