"""New: the one place that starts a game, and the game that a board opens on."""

from __future__ import annotations

import secrets
from functools import cache
from typing import Any, TypedDict

from ...coach import quick_deal, winnable_game
from ...common.seeds import Seed, as_seed
from ...game import (
    FULL,
    PRESETS,
    DealLike,
    Game,
    Rules,
    Size,
    as_rules,
    deal_name,
    difficulty_of,
    looks_like_a_code,
    looks_like_a_deal,
    picked_game,
    preset_title,
    read_deal_name,
    replace_game,
    title,
)
from ...journal import Recorder, today
from .. import protocol
from ..protocol import gesture
from ..state import Panel
from ..table import describe_rules


def fresh_game(rules: Rules, winnable_only: bool, difficulty: str | None) -> tuple[Game, str]:
    """A new deal with a seed short enough to read aloud, and a remark if it is not as asked."""
    game = quick_deal(rules, 100_000 + secrets.randbelow(900_000), difficulty, winnable_only)
    grade = difficulty_of(game)
    if winnable_only and not game.winnable_only:
        return game, "No deal that can be won turned up under these rules. This one may not be."
    if difficulty and grade != difficulty:
        found = grade or "not graded"
        return game, f"No {difficulty} deal turned up under these rules. This one is {found}."
    return game, ""


def todays_game(rules: Rules) -> Game:
    """The winnable deal that everyone gets on this day, by the clock at Greenwich.

    Each preset has its own, since one game would show the stock of another.
    """
    name = str(rules) if str(rules) in PRESETS else "other"
    return winnable_game(rules, f"{today()}-{name}")


def opening_game(
    recorder: Recorder, rules: Rules | None, switches: dict[str, Any]
) -> tuple[Game, dict[str, Any], str]:
    """For a board that was given no deal: its game, its switches, and any remark."""
    try:
        last, complaint = recorder.game_in_hand(rules), ""
    except (OSError, ValueError) as error:
        last, complaint = None, f"The last game cannot be opened, so this is a new one. {error}"
    rules = as_rules(rules or (last.rules if last else "classic"))
    if last and last.status == "playing" and last.rules == rules:
        return last, switches, ""
    if recorder.folder and not last:
        switches = {"difficulty": "easy"} | switches  # for a newcomer
    game, remark = fresh_game(
        rules, switches.get("winnable_only", False), switches.get("difficulty")
    )
    return game, switches, complaint or remark


def named_game(
    recorder: Recorder, seed: Seed | None, deal: DealLike | None, rules: Rules, winnable_only: bool
) -> Game:
    """For a board that was given a seed or a deal: that deal's game in progress, or its start."""
    if seed is not None and deal is None:
        game = picked_game(seed, rules, winnable_only)
    else:
        game = Game(seed=seed, deal=deal, rules=rules)
    last = recorder.last_try_at(game)
    return recorder.resume(last) if last and last.in_play else game


#: The presets in the order offered, each with its rules and what the full game is like.
_OFFERED = {
    "egypt": ("Three wastes and a store.", "Nearly every deal can be won: skill decides."),
    "casual": ("Three passes.", "Two deals in three can be won."),
    "classic": ("One pass.", "Few deals can be won."),
    "microsoft": ("Three passes, with the stock face up.", ""),
    "traditional": ("One pass, stock face up, and every card must go.", ""),
    "giza": ("A puzzle: every card is face up, and all must go.", ""),
    "tut": ("Draw three at a time, with no limit on passes.", ""),
    "apophis": ("Three wastes, three passes, and every card must go.", ""),
}
_SIZES = [*(Rules(rows=rows).size for rows in range(FULL.rows, 2, -1)), Size(3, 5, 2)]


class Preset(TypedDict):
    """One of the games on offer."""

    name: str
    title: str
    line: str
    #: What holds at full size alone.
    claim: str
    rules: protocol.Rules


class SizeChoice(TypedDict):
    """One of the sizes on offer. The first is the full game."""

    title: str
    rows: int
    ranks: int
    suits: int


class Reading(TypedDict):
    """What the form's choices and text were understood as, or why they are refused."""

    words: str
    refused: bool


class Choices(TypedDict):
    """What there is to choose from."""

    presets: list[Preset]
    sizes: list[SizeChoice]
    reading: Reading | None


@cache
def _offers(size: Size) -> tuple[list[Preset], list[SizeChoice]]:
    presets = [
        Preset(
            name=n, title=preset_title(n), line=line, claim=claim, rules=describe_rules(PRESETS[n])
        )
        for n in dict.fromkeys([*_OFFERED, *PRESETS])
        for line, claim in [_OFFERED.get(n, ("", ""))]
    ]
    sizes = [
        SizeChoice(
            title=f"{s.rows} rows, {s.cards} cards", rows=s.rows, ranks=s.ranks, suits=s.suits
        )
        for s in dict.fromkeys([*_SIZES, size])
    ]
    return presets, sizes


def _rules_chosen(options: Any) -> Rules:
    """The form's rules, or why its choices do not go together, in its own words."""
    if not isinstance(options, dict):
        return as_rules(options)
    try:
        return Rules(**options)
    except (ValueError, TypeError):
        if options.get("stock_face_up"):
            raise ValueError("the stock can be face up only if a draw turns one card") from None
        raise ValueError("three wastes allow up to 3 passes, and columns only 1 pass") from None


def _game_typed(text: str, rules: Rules) -> Game:
    """The game of a code, a typed deal, a deal's name or a seed."""
    if looks_like_a_code(text):
        return Game.from_code(text)
    if looks_like_a_deal(text, rules.size):
        return Game(deal=text, rules=rules)
    named, seed, picked = read_deal_name(text)
    return picked_game(as_seed(seed), named or rules, picked)


def _in_words(game: Game) -> str:
    name = f"{title(game.rules)}, with the cards as given"
    if game.seed is not None:
        name = deal_name(game.rules, game.seed, game.winnable_only)
    return f"{name}, at move {len(game.history)}" if game.history else name


class NewPanel(Panel):
    """It deals by rules, by what is typed in its box, or today's deal."""

    outlasts_deals = True
    _reading: Reading | None = None

    def describe(self) -> Choices:
        """The presets, the sizes, and how the form was last read."""
        presets, sizes = _offers(self.state.game.rules.size)
        return {"presets": presets, "sizes": sizes, "reading": self._reading}

    def _read(self, options: Any, text: str) -> Game | Rules | None:
        """The game that the form names or, with no text, its rules. ``None`` if it is refused."""
        try:
            rules = _rules_chosen(options)
            found = _game_typed(text, rules) if text.strip() else rules
        except ValueError as error:
            why = " ".join(str(error).split())[:300]
            self._reading = Reading(words=f"{why[0].upper()}{why[1:]}.", refused=True)
            return None
        words = f"This deals {_in_words(found)}." if isinstance(found, Game) else ""
        self._reading = Reading(words=words, refused=False)
        return found

    @gesture
    def read_form(self, rules: protocol.Rules, seed: str) -> None:
        """Say what Deal would do."""
        self._read(rules, seed)

    @gesture
    def new(
        self, rules: protocol.Rules | str | None = None, seed: str = "", today: bool = False
    ) -> None:
        """Deal, by default under the rules in force."""
        state = self.state
        found = self._read(rules or state.game.rules, "" if today else seed)
        if isinstance(found, Game):
            self._take_up(found, even_if_over=False)
        elif found and today:
            if self._take_up(todays_game(found), even_if_over=True):
                state.say("This is your game of today's deal. Restart begins it again.")
            elif state.switches.difficulty:
                state.say("Today's deal is the same for everyone, so it ignores the difficulty.")
        elif found:
            switches = state.switches
            game, remark = fresh_game(found, switches.winnable_only, switches.difficulty)
            replace_game(state.game, game)
            if remark:
                state.say(remark)
        elif self._reading:
            state.say(self._reading["words"], "refusal")

    def _take_up(self, game: Game, even_if_over: bool) -> bool:
        """Put a deal on the board, or its game that was begun. Returns whether there was one."""
        state = self.state
        state.clear()
        state.recorder.refresh()
        last = None if game.history else state.recorder.last_try_at(game)
        if not last or not (last.in_play or even_if_over):
            replace_game(state.game, game)
            return False
        if last.name != state.attempt.name:
            state.recorder.open(last.name, state.game)
        state.say("This is your game of that deal. Restart begins it again.")
        return True
