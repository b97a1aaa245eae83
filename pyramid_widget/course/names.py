"""Students' names: the seeds that they give, and when two spellings are one student."""

from __future__ import annotations

import re
import unicodedata

from ..common.messages import quote, warn
from ..common.seeds import as_seed

#: The labs' numbers. Importing ``labs`` fills this.
LABS: set[int] = set()
#: What a notebook holds until a name is typed. Its deals are for practice.
NOBODY = "your name"
NO_NAME = "Type your name between the quotes in the first cell, and run the cells again from there."

#: Marks that come along with pasted text. The joiners are left, since some scripts spell with them.
_PASTED = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060]")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'`\u00b4\u2018\u2019\u02bb\u02bc\u200c\u200d]")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})
_SUFFIX = re.compile(r"(?i:[js]n?r)\.?|II|III|IV")
#: The names given to ``lab_seed``, by seed, since a seed has lost its capitals.
_typed: dict[str, str] = {}


def tidy(name: object) -> str:
    """A name without invisible marks or extra spaces."""
    return " ".join(_PASTED.sub("", str(name)).split())


def folded(name: object) -> str:
    """A name as a seed holds it. Turkish has two i's, which only the language can tell apart."""
    lower = tidy(name).casefold().replace("i\u0307", "i").replace("\u0131", "i")
    return unicodedata.normalize("NFC", lower)


def is_named(name: str | None) -> bool:
    """Whether a student has typed a name."""
    return folded(name or "") not in ("", NOBODY)


def words_of(name: str) -> list[str]:
    """A name's words, without their capitals, accents and punctuation."""
    bare = unicodedata.normalize("NFKD", folded(name).replace("\u00b4", ""))
    bare = _ACCENTS_AND_APOSTROPHES.sub("", bare).translate(_STROKES)
    return re.sub(r"[-\u2010-\u2015.,/_]", " ", bare).split()


def spellings(name: str) -> set[str]:
    """Two names share one of these if they differ only in accents, punctuation or word order."""
    words = words_of(name)
    run_together = ("".join(words[start:] + words[:start]) for start in range(len(words[:8])))
    return {*run_together, " ".join(sorted(words))}


def alike(one: str, other: str) -> bool:
    """Whether two names differ at most in their spelling."""
    return bool(one and other and spellings(one) & spellings(other))


def as_typed(listed: str) -> str:
    """A name from a list, as its owner would type it.

    >>> as_typed("Ng, Ada"), as_typed("Sam Reed, Jr."), as_typed("Reed, Jr., Sam")
    ('Ada Ng', 'Sam Reed, Jr.', 'Sam Reed Jr.')
    """
    parts = [part.strip() for part in listed.split(",")]
    names = [part for part in parts if not _SUFFIX.fullmatch(part)]
    if len(names) != 2:
        return listed
    return tidy(" ".join([names[1], names[0], *(part for part in parts if part not in names)]))


def id_key(text: str) -> str:
    """An id without what a site or a spreadsheet may add or drop: capitals, "#" and zeros."""
    key = folded(text).lstrip("#'")
    return key.lstrip("0") or key if key.isdigit() else key


def lab_title(lab: int | str) -> str:
    """What a lab's seeds start with: ``"lab1"``, or the name of an instructor's own."""
    if isinstance(lab, str) and lab.strip() and not lab.strip().isdigit():
        return unicodedata.normalize("NFC", lab.strip())
    if lab not in tuple(LABS):
        raise ValueError(f"the labs are 1 to {max(LABS)}, not {quote(lab)}")
    return f"lab{int(lab)}"


def seed_for(lab: int | str, name: object) -> str:
    """``lab_seed``, for a name that need not be the user's own."""
    if not folded(name):
        raise ValueError("type your name between the quotes")
    return str(as_seed(f"{lab_title(lab)}/{folded(name)}"))


def lab_seed(lab: int | str, name: str) -> str:
    """A student's seed for one of the labs, by its number, or for a lab of your own, named by text.

    Capitals and extra spaces in the student's name make no difference.

    >>> lab_seed(1, " Ada ")
    'lab1/ada'
    """
    seed = seed_for(lab, name)
    if not is_named(name):
        warn(f"This deal is nobody's, so work on it cannot be handed in. {NO_NAME}")
    _typed[seed] = tidy(name)
    return seed


def owner(lab: int | str, seed: object) -> str | None:
    """The student whose seed for this lab it is, if anyone's."""
    name = str(seed).removeprefix(f"{lab_title(lab)}/")
    if not folded(name) or seed != seed_for(lab, name):
        return None
    derived = re.search(r"#\d+$|/", name)  # as are the seeds of a student's simulations
    return _typed.get(str(seed), None if derived else name)
