"""What players call a set of rules, and a deal: "Casual with a store, seed 7". Both read back."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from ..common.seeds import Seed
from ..game import FULL, PRESETS, Rules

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
    return preset_title(name) + f" with {listed}" * bool(listed)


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


def _rules_titled(text: str) -> Rules | None:
    start, _, rest = " ".join(text.lower().split()).partition(" with ")
    names = [name for name in PRESETS if start in (name, preset_title(name).lower())]
    if not names:
        return None
    options: dict[str, Any] = asdict(PRESETS[names[0]]) | {"ranks": None}
    for phrase in filter(None, re.split(", | and ", rest)):
        counted = re.fullmatch(r"(\d{1,18}) (passes|rows|ranks|suits)", phrase)
        if not counted and phrase not in _OPTIONS:
            raise ValueError(f"“{phrase[:40]}” is not a rule. Copy the deal's name again.")
        options.update([(counted[2], int(counted[1])) if counted else _OPTIONS[phrase]])
    return Rules(**options)


def deal_name(rules: Rules, seed: Seed) -> str:
    """What to send a friend."""
    name = f"{title(rules)}, seed {seed}"
    return name if read_deal_name(name)[1] == str(seed) else f'{title(rules)}, seed "{seed}"'


def read_deal_name(text: str) -> tuple[Rules | None, str]:
    """The rules, if it names any, and the seed: from a deal's name, the header, or a bare seed."""
    rules, seed = None, text.strip()
    if match := re.fullmatch(r"(?is)(.*?)[\s,]*\bseed\b[\s:=]+(.+)", seed):
        rules = _rules_titled(match[1])
        # The header's short titles leave the rules to the form.
        if rules or re.fullmatch(r"(?i)|custom|small .*", match[1]):
            seed = match[2]
    if quoted := re.fullmatch(r'(?s)["“](.*)["”]', seed):
        return rules, quoted[1]
    if member := re.fullmatch(r"(\S+?)\s*#\s*(\d+)\.?", seed):
        return rules, f"{member[1]}#{member[2]}"
    return rules, seed.removesuffix(".") if re.fullmatch(r"\d+\.", seed) else seed
