"""The one reader of users' tables, whether text with any usual delimiter or an ``.xlsx`` workbook.

Each ``ValueError`` has a message that reads on
from the file's name, as in "class.csv cannot be read as CSV".
"""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from .files import decode

#: How many rows of titles and notes may stand above the header.
_TITLE_ROWS = 50
_DELIMITERS = ",;\t|"
_MOST_UNPACKED, _MOST_COLUMNS, _LONGEST_LINE = 30_000_000, 2000, 200_000
_FORMULA = ("=", "+", "-", "@")
#: What no workbook can hold, and what stands for a byte of a file's name that was not UTF-8.
_UNWRITABLE = re.compile("[\0-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Row(NamedTuple):
    """A row's cells, without the spaces around them, and the line on which it starts, from 1."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """A header, and the rows beneath it, which are read as they are asked for.

    Attributes:
        rows: blank ones included, but for those at the end. None is shorter than the header.
        delimiter: what divides the cells, or ``""`` in a workbook.
    """

    header: Row
    rows: Iterator[Row]
    delimiter: str


def read_table(source: bytes | str, is_header: Callable[[list[str]], object]) -> Table | None:
    """The table under the widest of the first rows that ``is_header`` accepts, if there is one.

    >>> table = read_table("Stats 1\\nName; Mark\\nAda", lambda cells: "Name" in cells)
    >>> table.header, list(table.rows)
    (Row(line=2, cells=['Name', 'Mark']), [Row(line=3, cells=['Ada', ''])])
    """
    best = None
    for delimiter, rows in _readings(source):
        try:
            top = list(islice(rows(), _TITLE_ROWS))
        except csv.Error:
            continue
        for index, (line, cells) in enumerate(top):
            if best is None or line <= best.header.line:  # any row has commas, if read wrongly
                cells = _unwrapped(cells, 3)
            if (best is None or len(cells) > len(best.header.cells)) and is_header(cells):
                beneath = _padded(islice(rows(), index + 1, None), len(cells))
                best = Table(Row(line, cells), beneath, delimiter)
        if best and not delimiter:  # a workbook's first sheet that has such a table
            break
    return best


def _readings(source: bytes | str) -> list[tuple[str, Callable[[], Iterator[Row]]]]:
    """Each way to see rows in a file: by each delimiter, or on each sheet that is shown."""
    if isinstance(source, bytes) and source.startswith(b"PK\x03\x04"):
        sheets = [s for s in _workbook(source).worksheets[:20] if s.sheet_state == "visible"]
        return [("", partial(_sheet_rows, sheet)) for sheet in sheets]
    if isinstance(source, bytes) and source.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("is an old or locked workbook: save it as CSV or .xlsx")
    text = source if isinstance(source, str) else decode(source)
    text = text.rstrip("\x1a \r\n" + _DELIMITERS)
    return [(delimiter, partial(_text_rows, text, delimiter)) for delimiter in _DELIMITERS]


def _lines(text: str) -> Iterator[str]:
    for line in re.finditer(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n", text):
        if line.end() - line.start() > _LONGEST_LINE:
            raise csv.Error(f"a line is over {_LONGEST_LINE:,} characters long")
        yield line[0]


def _text_rows(text: str, delimiter: str) -> Iterator[Row]:
    reader, line = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True), 1
    for cells in reader:
        yield Row(line, [cell.strip() for cell in cells[:_MOST_COLUMNS]])
        line = reader.line_num + 1


def _unwrapped(cells: list[str], width: int) -> list[str]:
    """A spreadsheet that expects semicolons opens each line as one cell, and saves it so."""
    if cells and width > 2 and cells[0].count(",") >= width - 1 and not any(cells[1:]):
        return next(_text_rows(cells[0], ",")).cells
    return cells


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    try:
        for line, cells in rows:
            cells = _unwrapped(cells, width)
            yield Row(line, cells + [""] * (width - len(cells)))
    except csv.Error as error:
        raise ValueError(f"cannot be read as CSV: {error}") from None


def _workbook(data: bytes) -> Any:
    """Through openpyxl itself, since pandas drops the zeros that a format puts before an id."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) <= _MOST_UNPACKED:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")  # of styles and other things that it leaves out
                    return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception as error:  # a damaged workbook meets errors of many kinds
        raise ValueError("is a workbook or zip that cannot be read: save it as CSV") from error
    raise ValueError(f"is a workbook that unpacks to over {_MOST_UNPACKED // 10**6} MB")


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # which some programs write wrongly
    blanks = 0
    try:
        for line, row in enumerate(islice(sheet.iter_rows(), 2**20), 1):
            cells = [_shown(cell) for cell in row[:_MOST_COLUMNS]]
            if not any(cells):
                blanks += 1
                continue
            yield from (Row(blank, []) for blank in range(line - blanks, line))
            yield Row(line, cells)
            blanks = 0
    except Exception as error:
        raise ValueError("is a damaged workbook: save it again, or as CSV") from error


def _shown(cell: Any) -> str:
    """A cell's text, with the zeros that its format puts before an id."""
    text = cell_text(cell.value)
    zeros = text.isdigit() and re.fullmatch("0{2,30}", cell.number_format or "")
    return text.zfill(len(zeros[0])) if zeros else text


def cell_text(value: object) -> str:
    """What a spreadsheet shows for a value: ``107`` and not ``107.0``."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()


def as_cell(text: str) -> str:
    """Text that any spreadsheet can hold, and that none will run as a formula.

    >>> as_cell("\\t=1+1")
    "'=1+1"
    """
    text = _UNWRITABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text).strip()
    return f"'{text}"[:30_000] if text.startswith(_FORMULA) else text[:30_000]


def from_cell(text: str) -> str:
    """Text without the apostrophe that ``as_cell`` put before it."""
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA) else text
