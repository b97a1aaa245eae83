"""What players call a set of rules, and a deal: "Casual with a store, seed 7". Both read back."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from typing import Any, NamedTuple

from ..common.messages import quote
from ..common.seeds import Seed
from .cards import INVISIBLE
from .rules import FULL, PRESETS, Rules, Size
from .text.scanning import scan, tidy

_TITLES = {"egypt": "Ancient Egypt", "tut": "King Tut"}
_PHRASES = {
    ("passes", None): "no limit on passes",
    ("passes", 1): "one pass",
    ("stock_face_up", True): "the stock face up",
    ("stock_face_up", False): "the stock face down",
    ("overlap", True): "overlapping pairs",
    ("goal", "deck"): "every card to go",
    ("goal", "pyramid"): "only the pyramid to go",
    ("stock", "single"): "one card a draw",
    ("stock", "threes"): "three cards a draw",
    ("stock", "spread"): "three wastes",
    ("stock", "columns"): "columns",
    ("store", True): "a store",
    ("store", False): "no store",
    ("suits", 1): "one suit",
}
_OPTIONS = {phrase: option for option, phrase in _PHRASES.items()}
_PICKED = "(winnable)"
_NAME = re.compile(r"(?is)(.*?)[\s,]*\bseed\b[\s:=]+(.+)")
#: A seed that needs no quotes. A longer run of letters is more likely a piece of a game code.
_WORD = re.compile(r"-?\w(?:[\w#/@+.'-]{0,38}\w)?")
_WRAPPED = re.compile(r"(?s)[\"“'‘`*«]+(.*?)(?:[\"”'’»]|[`*]+)")


def preset_title(name: str) -> str:
    """A preset's name, for players."""
    return _TITLES.get(name, name.capitalize())


def _differences(rules: Rules, preset: Rules) -> list[tuple[str, Any]]:
    usual = asdict(preset) | {"ranks": 2 * rules.rows - 1}
    return [(option, value) for option, value in asdict(rules).items() if value != usual[option]]


@cache
def title(rules: Rules) -> str:
    """The nearest preset, and whatever differs from it."""
    name = min(PRESETS, key=lambda name: len(_differences(rules, PRESETS[name])))
    differences = _differences(rules, PRESETS[name])
    phrases = [_PHRASES.get((option, value), f"{value} {option}") for option, value in differences]
    listed = " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
    return f"{preset_title(name)} with {listed}" if listed else preset_title(name)


@cache
def short_title(rules: Rules) -> str:
    """A title that fits the header."""
    full_size = replace(rules, **FULL._asdict())
    name = preset_title(str(full_size)) if str(full_size) in PRESETS else "Custom"
    return name if rules == full_size else f"Small {name.removeprefix('Ancient ')}"


@cache
def title_of_source(source: str) -> str:
    """The title of the rules that ``str`` writes this way, as a journal has them."""
    with suppress(ValueError, TypeError, SyntaxError):
        options = {k: ast.literal_eval(v) for k, v in re.findall(r"(\w+)=([\w']+)", source)}
        return title(Rules(**options) if options else PRESETS.get(source) or Rules(-1))
    return "Unknown rules"


class DealName(NamedTuple):
    """What a name says. A bare seed names no rules, and a preset no seed."""

    rules: Rules | None
    seed: Seed | None
    winnable_only: bool = False


def deal_name(rules: Rules, seed: Seed, winnable_only: bool = False) -> str:
    """What to send a friend."""
    picked = f" {_PICKED}" if winnable_only else ""
    shown = seed if _WORD.fullmatch(str(seed)) else f'"{seed}"'
    return f"{title(rules)}{picked}, seed {shown}"


def read_deal_name(text: str) -> DealName:
    """A deal's name or a one-word seed. Other text is refused: it would deal unrelated cards."""
    text = text[:2000].strip().strip("".join(map(chr, INVISIBLE))).removesuffix(".")
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1].removesuffix(".")
    name = _NAME.fullmatch(text)
    heading, seed = name.groups() if name else ("", text)
    game = heading.lower().removesuffix(_PICKED).strip()
    rules = _rules_titled(game)
    if game and not rules:
        if re.fullmatch(r"custom|small \w+", game):
            raise ValueError("the header does not give all the rules: copy the name from Options")
        raise ValueError(f"{quote(heading)} is not a game: a deal's name is like 'Casual, seed 7'")
    picked = heading.lower().endswith(_PICKED)
    if name and re.fullmatch(r'(?s)["“].*["”]', seed):
        return DealName(rules, seed[1:-1], picked)
    seed = re.sub(r"\s*#\s*", "#", seed)
    if not name and _rules_titled(seed):
        raise ValueError(f"{quote(seed)} names the rules but no deal, as 'Casual, seed 7' would")
    if not _WORD.fullmatch(seed):
        raise ValueError(
            f"{quote(seed)} is not a seed of one word: a deal's name is like 'Casual, seed 7', "
            "and a longer seed needs quotes, as in 'seed \"two words\"'"
        )
    return DealName(rules, seed, picked)


def _rules_titled(text: str) -> Rules | None:
    start, _, rest = " ".join(text.lower().split()).partition(" with ")
    names = [name for name in PRESETS if start in (name, preset_title(name).lower())]
    if not names:
        return None
    options: dict[str, Any] = asdict(PRESETS[names[0]]) | {"ranks": None}
    for phrase in filter(None, re.split(", | and ", rest)):
        counted = re.fullmatch(r"(\d{1,18}) (passes|rows|ranks|suits)", phrase)
        if not counted and phrase not in _OPTIONS:
            raise ValueError(f"{quote(phrase)} is not a rule: copy the deal's name again")
        options.update([(counted[2], int(counted[1])) if counted else _OPTIONS[phrase]])
    return Rules(**options)


def looks_like_a_code(text: str) -> bool:
    """Whether a text holds a game code, or the start of one."""
    return bool(re.search(r"(?i)pyramid\d+x", text))


def looks_like_a_deal(text: str, size: Size) -> bool:
    """A few cards may be read into any text, so a small deal must have all its deck's ranks."""
    if len(text) < min(size.cards, FULL.cards // 2):
        return False
    ranks = sorted(token.rank for token in scan(tidy(text[:2000]), "").tokens)
    return len(ranks) >= FULL.cards // 2 or ranks == [card.rank for card in size.deck]


def read_first_argument(text: str, size: Size) -> DealName:
    """What ``Game(text)`` means. Any text is a seed, so whatever else is meant must be noticed."""
    if re.match(r"lab\d+/", text):  # a lab's seed ends in a student's name, which may be anything
        return DealName(None, text)
    words = text.strip().lower()
    titles = "|".join([*PRESETS, "custom"])
    try:
        if words.endswith(".json"):
            raise ValueError("open a save with Game.load(...)")
        if words.endswith((".txt", ".csv", ".tsv")):
            raise ValueError("give a file as deal=Path(...)")
        if looks_like_a_code(words):
            raise ValueError("open a game code with Game.from_code(...)")
        if looks_like_a_deal(words, size):
            raise ValueError("give cards as deal=...")
        if re.search(
            rf"(?:,|\b(?:{titles})\b.*)\s*\bseed\b\W+\w|^\W*(?:{titles}),? \d", words[:2000]
        ):
            return read_deal_name(text)
        rules = _rules_titled(words)
    except ValueError as error:
        raise ValueError(f"{error}. To use the text itself as a seed, write seed=...") from None
    return DealName(rules, None if rules else text)
