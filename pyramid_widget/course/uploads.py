"""Who uploaded a file and when, from the names that course sites give to hand-ins."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any, NamedTuple

from ..common.files import decode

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
        if (half := text[-2:].upper()) in ("AM", "PM"):
            hour = hour % 12 + 12 * (half == "PM")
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
    if not isinstance(people, list) or not (people := [p for p in people if isinstance(p, dict)]):
        return Upload((Uploader("Gradescope", number),))

    def said(person: dict[str, Any], *keys: str) -> tuple[str, ...]:
        return tuple(text for key in keys if isinstance(text := person.get(key), str) and text)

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
        if rest and (
            re.search(r"[\d@_]|\w\.\w", first) or (first.islower() and not rest.islower())
        ):
            name, ids = rest, (first,)
    time = _time(found["time"]) if "time" in found else None
    attempt = (time - datetime.min).total_seconds() if time else float(found.get("attempt", 0))
    return Upload(
        (Uploader(site, found.get("number", ""), ids, name),), time, attempt, "late" in found
    )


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
