"""A hand-in: the answers that its notebook recorded, and who uploaded it, by the file's name."""

import ast
import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from operator import add, mul, pow, sub, truediv
from typing import Any, NamedTuple

from ..common.files import decode
from .checking import RECORD, TICKS, Asked, Value, as_answer, matches
from .students import is_named, tidy

MAX_NOTEBOOK_BYTES = 20_000_000
#: Each bracket may open a list or a dict, which takes some 20 times its size in the file.
_MAX_BRACKETS = 1_000_000
_MAX_CELLS, _MAX_RECORDS, _MAX_SOURCE = 5000, 5000, 5000
_NAME_LINE = re.compile(r"^name *=(?!=).{0,400}", re.MULTILINE)
#: Plain arithmetic in the line ``answer = 3 / 8``, or at the start of a check.
_FORMULA = r"([-+*/().\d][-+*/().\d ]{0,150})"
_TYPED_ANSWER = re.compile(rf"(?m)^answer *= *{_FORMULA}(?:#.*)?$|check\({_FORMULA},")
_SIGNS = {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.Div: truediv, ast.Pow: pow}
_PRINTED = re.compile(r"✓ Right\.|✗ Not yet")


class Record(NamedTuple):
    """One check. What the release that ran it did not record is empty.

    Attributes:
        correct: the tick that the student saw, if any.
        order: when it was shown; or else its cell's count of runs, and then its place.
        source: the code of its cell.
    """

    name: str
    exercise: str
    answer: Value | None
    correct: bool | None
    asked: Asked
    order: tuple[float, ...]
    source: str

    def cell_holds_answer(self) -> bool | None:
        """Whether the cell's code still gives the answer, or ``None`` if only running it tells."""
        found = _TYPED_ANSWER.findall(self.source)
        if len(found) != 1 or self.answer is None:
            return None
        try:
            return matches(_arithmetic(ast.parse("".join(found[0]), mode="eval").body), self.answer)
        except (SyntaxError, ValueError, TypeError, KeyError, ArithmeticError):
            return None


def _arithmetic(node: ast.expr) -> float:
    """The value of a formula of plain numbers. Floats keep a huge power quick."""
    if isinstance(node, ast.BinOp):
        return float(_SIGNS[type(node.op)](_arithmetic(node.left), _arithmetic(node.right)))
    return float(ast.literal_eval(node))


class Notebook(NamedTuple):
    """A notebook's typed name, or ``""``, and each exercise's checks from first to last.

    Attributes:
        unrecorded: whether a cell shows a tick and holds no record, as printing once left it.
    """

    name: str
    records: dict[str, list[Record]]
    unrecorded: bool


def _text(value: object) -> str:
    """Text that can be a seed or a cell of a table, whatever was in the file."""
    return tidy(value[:200].encode(errors="replace").decode()) if isinstance(value, str) else ""


def _joined(text: Any) -> str:
    """A notebook may hold any text as a list of its lines."""
    return "".join(text) if isinstance(text, list) else str(text)


def _count(value: object) -> float:
    return value if isinstance(value, int | float) and value == value else 0


def _records(cell: dict[str, Any], place: int) -> Iterator[Record]:
    source = _joined(cell.get("source", ""))[:_MAX_SOURCE].encode(errors="replace").decode()
    for output in cell.get("outputs") or ():
        data = output.get("data") or {}
        if RECORD not in data:
            continue
        found = data[RECORD]
        try:  # some editors save it as text, as they would any kind that they do not know
            found = found if isinstance(found, dict) else dict(json.loads(_joined(found)))
        except (ValueError, TypeError):
            found = {}
        tick = _joined(data.get("text/plain", ""))[:1]
        correct = found.get("correct", next((k for k, mark in TICKS.items() if mark == tick), None))
        yield Record(
            _text(found.get("name")),
            _text(found.get("exercise")),
            as_answer(found.get("answer")),
            correct if isinstance(correct, bool) else None,
            Asked(*(_text(found.get(field)) for field in Asked._fields)),
            (_count(found.get("time")), _count(cell.get("execution_count")), place),
            source,
        )


def _shows_a_tick(cell: dict[str, Any]) -> bool:
    outputs = cell.get("outputs") or ()
    shown = (o.get("text") or (o.get("data") or {}).get("text/plain", "") for o in outputs)
    return any(_PRINTED.search(_joined(text)) for text in shown)


def _typed_name(cell: dict[str, Any]) -> str | None:
    """The text that a cell's last line ``name = ...`` gives, read as Python reads it."""
    lines = _NAME_LINE.findall(_joined(cell.get("source", "")))
    if not lines:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a stray backslash
            (assignment, *_) = ast.parse(lines[-1]).body
            value = isinstance(assignment, ast.Assign) and ast.literal_eval(assignment.value)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None
    return _text(str(value)) if isinstance(value, str | int) else None


def read_notebook(data: bytes) -> Notebook:
    """Read a notebook without running it, or raise a ``ValueError`` that follows its name."""
    too_much = ValueError("has far more cells or outputs than a lab: clear those that it can spare")
    if data.count(b"{") + data.count(b"[") > _MAX_BRACKETS:
        raise too_much
    # Not nbformat, which objects to much that Jupyter opens, and needs 180 bytes for each one read.
    try:
        cells = [cell for cell in json.loads(decode(data))["cells"] if cell["cell_type"] == "code"]
        by_cell = [list(_records(cell, place)) for place, cell in enumerate(cells[:_MAX_CELLS])]
        pairs = zip(cells, by_cell, strict=False)
        unrecorded = any(_shows_a_tick(cell) for cell, own in pairs if not own)
        names = [name for name in map(_typed_name, cells[:_MAX_CELLS]) if name is not None]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ValueError("is damaged, or is not a notebook") from error
    found = sorted((one for own in by_cell for one in own), key=lambda one: one.order)
    if len(cells) > _MAX_CELLS or len(found) > _MAX_RECORDS:
        raise too_much
    records = defaultdict(list)
    for one in found:
        records[one.exercise].append(one)
    unrecorded |= bool(records.pop("", None))
    # The name at the top settles it, so that a copy of a friend's notebook is not the friend's.
    name = next(filter(is_named, [*names[:1], *(one.name for one in reversed(found))]), "")
    return Notebook(name, dict(records), unrecorded)


GRADESCOPE_LIST, MAX_LIST_BYTES = "submission_metadata.yml", 20_000_000
_MOST_LINES = 30_000
_UNWANTED = re.compile(r"^  :(?:results|history):.*\n(?:(?:   .*|  -.*|\r?)\n)*", re.MULTILINE)
_SITES = {
    "Moodle": r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_(?:file|onlinetext)(?:_.*|\.zip)?",
    "Brightspace": r"(?P<number>\d+)-\d+ - (?P<name>.+?) - (?P<time>.{0,24}?\d{4},? [\d:_.]{3,8}"
    r"(?: ?[AP]M)?)(?: - .*|\.zip)?",
    "Blackboard": r"[^_]*_(?P<id>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<file>_.*|\.txt)?",
    "Gradescope": r"submission_(?P<number>\d+)",
    "Canvas": r"(?P<name>.*?)_(?P<late>late_)?(?P<number>\d+)_(?P<attempt>\d+)_.*\.\w+",
}
_PATTERNS = {site: re.compile(pattern, re.IGNORECASE) for site, pattern in _SITES.items()}
_CANVAS_ANONYMOUS = re.compile(r"(.*/)?(LATE_)?anon_[^\W_]+_\d+_.*")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_SITE_FILES = re.compile(rf"(.*/)?({GRADESCOPE_LIST}|index\.html)|.*_attempt_[\d-]{{19}}\.txt")


class Uploader(NamedTuple):
    """What a site says of a student. Any part but the site may be empty."""

    site: str
    #: The site's own number for them, or for their submission.
    number: str = ""
    #: What may be their login, address or student number, the likeliest first.
    ids: tuple[str, ...] = ()
    name: str = ""

    @property
    def id(self) -> str:
        """What the site's export calls them, if that is known. Its other numbers are not there."""
        number = {"Canvas": self.number, "Moodle": f"Participant {self.number}"}.get(self.site, "")
        return next(iter(self.ids), number)

    def __str__(self) -> str:
        return self.name or next(iter(self.ids), f"{self.site} {self.number}")


class Upload(NamedTuple):
    """One file's origin. Only a group's has several uploaders."""

    uploaders: tuple[Uploader, ...]
    time: datetime | None = None
    #: Greater for a later attempt, or 0 if the site does not say.
    attempt: float = 0
    late: bool = False


def is_the_sites_own(path: str) -> bool:
    """Whether a file is a receipt or an index, which nobody handed in."""
    return bool(_SITE_FILES.fullmatch(path))


def _time(text: str) -> datetime | None:
    """Read "2026-10-02-13-40-05", "Oct 2, 2026 140 PM" or "2 October 2026 1340"."""
    numbers = re.findall(r"\d+", text)
    try:
        if re.fullmatch(r"[\d-]+", text):
            year, month, day, hour, minute, second = map(int, numbers)
            return datetime(year, month, day, hour, minute, second)
        month = 1 + _MONTHS.index(re.findall("[a-z]{3}", text.lower())[0])
        hour, minute = divmod(int("".join(numbers[2:4])), 100)
        hour = {"AM": hour % 12, "PM": hour % 12 + 12}.get(text[-2:].upper(), hour)
        return datetime(int(numbers[1]), month, int(numbers[0]), hour, minute)
    except (ValueError, IndexError):  # as in another language
        return None


def _submissions(data: bytes) -> dict[str, Any]:
    import yaml

    # The autograder's results are most of the file, and would take a minute to parse.
    text = _UNWANTED.sub("", decode(data))
    if text.count("\n") > _MOST_LINES:
        raise ValueError(f"{GRADESCOPE_LIST} lists far more submissions than a class makes")
    try:  # This loader builds only text, lists and dicts, so that an id keeps its zeros.
        return dict(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        raise ValueError(f"{GRADESCOPE_LIST} is damaged: export the submissions again") from None


def _from_gradescope(number: str, entry: Any) -> Upload:
    people = entry.get(":submitters") if isinstance(entry, dict) else None
    people = [one for one in people if isinstance(one, dict)] if isinstance(people, list) else []
    if not people:
        return Upload((Uploader("Gradescope", number),))

    def said(person: dict[str, Any], *keys: str) -> tuple[str, ...]:
        return tuple(text for text in map(person.get, keys) if isinstance(text, str) and text)

    uploaders = [
        Uploader("Gradescope", "", said(one, ":email", ":sid"), "".join(said(one, ":name")))
        for one in people[:50]
    ]
    time = _time("-".join(re.findall(r"\d+", "".join(said(entry, ":created_at")))[:6]))
    return Upload(tuple(uploaders), time, float(number[:18]))


def _upload(site: str, found: dict[str, str]) -> Upload:
    name, ids = found.get("name", ""), tuple[str, ...]()
    if site == "Blackboard":  # both the title and the username may hold underscores
        parts = found["id"].split("_")
        ids = tuple("_".join(parts[start:]) for start in range(len(parts)))
    elif site == "Brightspace":
        first, _, rest = name.partition(" ")
        is_a_login = re.search(r"[\d@_]|\w\.\w", first) or (first.islower() and not rest.islower())
        if rest and is_a_login:
            name, ids = rest, (first,)
    time = _time(found["time"]) if "time" in found else None
    attempt = (time - datetime.min).total_seconds() if time else float(found.get("attempt", 0))
    uploader = Uploader(site, found.get("number", ""), ids, name)
    return Upload((uploader,), time, attempt, "late" in found)


def _readings(path: str, sites: Sequence[str]) -> Iterator[tuple[int, str, dict[str, str]]]:
    for depth, part in enumerate(path.split("/")):
        for site in sites:
            if match := _PATTERNS[site].fullmatch(part[:400]):
                yield depth, site, {key: text for key, text in match.groupdict().items() if text}


def read_uploads(
    paths: Sequence[str], lists: Mapping[str, bytes], canvas: bool = True
) -> dict[str, Upload]:
    """The origin of each file whose path has one.

    A student chooses only the end of a path. So the outermost part that is in a site's form counts,
    and if it is in several, the form that most files have. The folders that hold every file come
    last, since the instructor named those.

    Args:
        lists: Gradescope's lists of submissions, by their paths.
        canvas: whether to read Canvas's form, which an ordinary name can have by chance.
    """
    if 2 * sum(bool(_CANVAS_ANONYMOUS.fullmatch(path)) for path in paths) > len(paths):
        raise ValueError(
            "these are Canvas's anonymous hand-ins, and no export says whose each code is: "
            "turn off anonymous grading, and download them again"
        )
    sites = [site for site in _SITES if canvas or site != "Canvas"]
    readings = {path: list(_readings(path, sites)) for path in paths}
    usual = Counter(site for found in readings.values() for site in {r[1] for r in found})
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    shared = len([*takewhile(lambda names: len({*names}) == 1, levels)])
    uploads, parsed = {}, dict[str, dict[str, Any]]()
    for path, found in readings.items():
        if not found:
            continue
        depth, site, parts = min(found, key=lambda r: (r[0] < shared, r[0], -usual[r[1]]))
        if site != "Gradescope":
            uploads[path] = _upload(site, parts)
            continue
        *above, folder = path.split("/")[: depth + 1]
        beside = "/".join([*above, GRADESCOPE_LIST])
        if beside not in parsed:
            parsed[beside] = _submissions(lists[beside]) if beside in lists else {}
        if parsed[beside] or re.fullmatch(r"(.*/)?assignment_\d+_export", "/".join(above)):
            uploads[path] = _from_gradescope(parts["number"], parsed[beside].get(folder))
    return uploads
