"""Results as CSV, written and read to survive a spreadsheet. See ``docs/simulation.md``."""

import csv
import io
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..common.files import PathLike, write_atomically
from ..common.messages import quote
from ..common.seeds import as_seed, series_seed
from ..common.tables import read_table
from ..game import FULL, PRESETS, Rules, is_basic
from .deals import UNIFORM, Deals, numbers_of, riffle_named
from .playing import LOST, UNDECIDED, WON
from .runs import DETAILS, Runs

#: The second adds shuffles and more rules, and the third small games.
VERSIONS = VERSION_1, VERSION_2, VERSION_3 = tuple(f"pyramid-results-v{n}" for n in (1, 2, 3))
COLUMNS = ("student", "strategy", "rules", "seed", "won", *DETAILS, "games", "check", "format")
#: What version 2 adds, at the end.
_DEALING = ("shuffle", "deal")
_MOST_IDLE_ROWS = 10_000
#: How many of a file's first bytes show whether it holds results.
_START = 100_000
_TRUE = "1 true yes wahr vrai verdadero vero waar verdadeiro"
_FALSE = "0 false no falsch faux falso onwaar"
_OUTCOMES = {
    **dict.fromkeys(_TRUE.split(), WON),
    **dict.fromkeys(_FALSE.split(), LOST),
    "undecided": UNDECIDED,
}


class _Run(NamedTuple):
    """What all the rows of one run agree on."""

    student: str
    strategy: str
    rules: Rules
    series: str
    n: int
    shuffle: str


class NotResultsError(ValueError):
    """The file is text of some other kind, rather than damaged results."""


def _as_text(text: str) -> str:
    """Guard with an apostrophe what a spreadsheet could take for a formula, number or date."""
    plain = re.fullmatch(r"[^\W\d_]\D*|\w.*#\d+", text) and text.lower() not in _OUTCOMES
    return text if plain or not text else f"'{text}"


def _check(*cells: str) -> str:
    text = "\n".join(cells)
    return f"c{zlib.crc32(text.encode()):08x}"


def write_runs(runs: Runs, path: PathLike, student: str) -> None:
    """A row a game, each complete in itself, so that sorting does no harm."""
    text = io.StringIO()
    writer = csv.writer(text)
    deals = runs.deals
    later_version = VERSION_2 if runs.rules.size == FULL else VERSION_3
    first_version = later_version == VERSION_2 and deals.shuffle == UNIFORM and is_basic(runs.rules)
    writer.writerow(COLUMNS if first_version else COLUMNS + _DEALING)
    shuffle = unicodedata.normalize("NFC", deals.shuffle)
    who = _as_text(str(student)), _as_text(runs.name), str(runs.rules)
    frame = runs.to_frame()
    won = frame["won"].astype("Int8").astype("string").fillna("undecided").tolist()
    details = frame.reindex(columns=list(DETAILS), fill_value="").to_numpy().tolist()
    cards = frame["deal"].tolist() if "deal" in frame else [""] * len(won)
    for index, (outcome, numbers, deal) in enumerate(zip(won, details, cards, strict=True)):
        seed = series_seed(deals.seed, index)
        end = [_check(seed, shuffle, deal), later_version, shuffle, deal]
        if first_version:
            end = [_check(seed), VERSION_1]
        writer.writerow([*who, _as_text(seed), outcome, *numbers, len(won), *end])
    # A file named after "Arun s/o Kumar" is one file, and not one in a folder "Arun s".
    whole, file = Path(path).as_posix(), f"{student}.csv"
    if whole.endswith(file) and not Path(path).expanduser().parent.is_dir():
        path = whole.removesuffix(file) + file.replace("/", "-")
    target = Path(path).expanduser()
    if target.is_file():
        with target.open("rb") as old:
            start = old.read(_START).replace(b"\0", b"").lower()
        if start.strip() and b"pyramid-results" not in start:
            raise FileExistsError(f"{target} is there, and holds no results: pick another name")
    write_atomically(path, text.getvalue(), "utf-8-sig")


def _headings(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells]


def _rows(data: bytes) -> Iterator[tuple[int, dict[str, str]]]:
    """Each game's line number, and its cells by column."""
    table = read_table(data, lambda cells: {"seed", "won"} <= {*_headings(cells)})
    if table is None:
        raise NotResultsError("has no header with 'seed' and 'won', so it is not from runs.save()")
    header, idle = _headings(table.header.cells), 0
    if wrong := [name for name in COLUMNS if header.count(name) != 1]:
        raise ValueError(f"line {table.header.line}: there must be one column {quote(wrong[0])}")
    for line, cells in table.rows:
        row = dict(zip(header, cells, strict=False))
        # Blank lines, totals and notes have neither; a repeated header has no game.
        if (row["seed"] or row["check"]) and row["check"].lower() != "check":
            yield line, row
            idle -= 3  # some programs leave blank lines between all rows
            continue
        idle += 1
        if idle > _MOST_IDLE_ROWS:
            raise ValueError(f"line {line}: over {_MOST_IDLE_ROWS:,} rows hold no game")


def _whole(row: dict[str, str], column: str) -> int:
    text = row[column].lstrip("'")
    if match := re.fullmatch(r"([0-9]{1,19})(?:[.,]0{1,2})?", text):
        if int(match[1]) >= 2**63:
            raise ValueError(f"{column} is too large: {quote(row[column])}")
        return int(match[1])
    if re.fullmatch(r"[1-9][0-9]{0,2}([\s.,'’][0-9]{3}){1,2}", text):
        return int(re.sub(r"\D", "", text))
    raise ValueError(f"{column} should be a whole number, not {quote(row[column])}")


def _rules(text: str) -> Rules:
    if text.lower() in PRESETS:
        return PRESETS[text.lower()]
    words = {"none": None, "true": True, "false": False}
    try:
        pairs = (part.strip().lower().split("=") for part in text.split(","))
        options: dict[str, Any] = {
            name: int(value) if value.isdigit() else words.get(value, value.strip("'‘’"))
            for name, value in pairs
        }
        return Rules(**options)
    except (ValueError, TypeError):
        raise ValueError(f"{quote(text)} is not a set of rules") from None


def _game(row: dict[str, str]) -> tuple[_Run, int, tuple[int, ...], bytes]:
    """Which run a row belongs to, its index there, its outcome and details, and any cards."""
    version = row["format"].lower()
    if version not in VERSIONS:
        newer = re.fullmatch(r"pyramid-results-v([4-9]|\d\d+)", version)
        advice = "upgrade pyramid-widget to read it" if newer else "the row is cut short or edited"
        known = f"{VERSION_1!r} to {VERSIONS[-1]!r}"
        raise ValueError(f"its format is {quote(row['format'])}, not one of {known}: {advice}")
    student, strategy, seed, shuffle, deal = (
        unicodedata.normalize("NFC", row.get(name, "").removeprefix("'"))
        for name in ("student", "strategy", "seed", *_DEALING)
    )
    if version == VERSION_1:
        shuffle, deal = UNIFORM, ""
    elif not shuffle:
        raise ValueError("it does not say its shuffle: a column was deleted, or the row cut short")
    checked = [seed] if version == VERSION_1 else [seed, shuffle, " ".join(deal.split())]
    if _check(*checked) != row["check"].lower():
        rest = ", its shuffle or its deal" if version != VERSION_1 else ""
        raise ValueError(
            f"the seed {quote(seed)}{rest} is not the one that was saved: a spreadsheet or an edit "
            "changed it. Use the original file, or save as 'CSV UTF-8'"
        )
    outcome = _OUTCOMES.get(re.sub(r"[.,]0+$", "", row["won"].lower().lstrip("'")))
    if outcome is None:
        raise ValueError(f"won should be 1, 0, TRUE or FALSE, not {quote(row['won'])}")
    details = tuple(_whole(row, name) for name in DETAILS if any(map(row.get, DETAILS)))
    if details and (details[1] == 0) != (outcome == WON):
        raise ValueError(f"won is {row['won']}, but cards_left is {details[1]}")
    series, _, index = seed.rpartition("#")
    run = _Run(student, strategy, _rules(row["rules"]), series, _whole(row, "games"), shuffle)
    from_the_seed = shuffle == UNIFORM or riffle_named(shuffle)
    cards = b"" if from_the_seed else numbers_of(deal, run.rules.size)
    return run, int(index), (outcome, *details), cards


def read_runs(data: bytes) -> list[tuple[str, Runs]]:
    """Each student and run in a file. A ``ValueError`` reads on from the file's name."""
    import numpy as np

    found: dict[_Run, dict[int, tuple[int, ...]]] = defaultdict(dict)
    listed: dict[_Run, dict[int, bytes]] = defaultdict(dict)
    for line, row in _rows(data):
        try:
            run, index, game, cards = _game(row)
            if index in found[run]:
                raise ValueError(f"the deal {quote(row['seed'])} is there twice")
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
        found[run][index], listed[run][index] = game, cards
    if not found:
        raise ValueError("holds no games")
    runs = []
    for run, games in found.items():
        student, strategy, rules, series, n, shuffle = run
        if len(games) != n or max(games) >= n:
            raise ValueError(
                f"has {len(games):,} rows that agree on the run with seed {quote(series)}, "
                f"which had {n:,} games: rows were deleted, or names or rules changed in some"
            )
        if len({len(game) for game in games.values()}) > 1:
            raise ValueError("has moves, cards_left and score in only some rows")
        table = np.array([games[index] for index in range(n)], np.int64)
        details = table[:, 1:] if table.shape[1] > 1 else None
        outcomes = table[:, 0].astype(np.int8)
        cards = b"".join([listed[run][index] for index in range(n)])
        deals = Deals(as_seed(series), range(n), shuffle, cards, rules.size)
        runs.append((student, Runs(strategy, rules, deals, outcomes, details, n)))
    return runs
