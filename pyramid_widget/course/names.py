"""Students' names: the seeds that they give, and when two spellings are one student."""

from __future__ import annotations

import re
import unicodedata

from ..game import as_seed, quote, warn

LABS = range(1, 9)
#: What a notebook holds until a name is typed. Its deals are for practice.
NOBODY = "your name"
NO_NAME = "Type your name between the quotes in the first cell, and run the cells again from there."

#: Marks that come along with pasted text. The joiners are left, since some scripts spell with them.
_PASTED = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060]")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'`\u00b4\u2018\u2019\u02bb\u02bc\u200c\u200d]")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})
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


def spellings(name: str) -> set[str]:
    """Two names share one of these if they differ only in accents, punctuation or word order."""
    bare = unicodedata.normalize("NFKD", folded(name).replace("\u00b4", ""))
    bare = _ACCENTS_AND_APOSTROPHES.sub("", bare).translate(_STROKES)
    words = re.sub(r"[-\u2010-\u2015.,/_]", " ", bare).split()
    return {"".join(words), " ".join(sorted(words))}


def lab_title(lab: int | str) -> str:
    """What a lab's seeds start with: ``"lab1"``, or the name of an instructor's own."""
    if isinstance(lab, str) and lab.strip() and not lab.strip().isdigit():
        return unicodedata.normalize("NFC", lab.strip())
    if lab not in LABS:
        raise ValueError(f"the labs are 1 to {LABS[-1]}, not {quote(lab)}")
    return f"lab{int(lab)}"


def seed_for(lab: int | str, name: object) -> str:
    """``lab_seed``, for a name that need not be the user's own."""
    if not folded(name):
        raise ValueError("type your name between the quotes")
    return str(as_seed(f"{lab_title(lab)}/{folded(name)}"))


def lab_seed(lab: int | str, name: str) -> str:
    """A student's seed for lab 1 to 8, or for a lab of your own, named by text.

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
