"""New: the one place that starts a game."""

from __future__ import annotations

import re
from functools import cache
from typing import Any, TypedDict

from ...game import FULL, PRESETS, Game, InvalidSaveError, Rules, Size, as_rules
from ...game.tracking import replace_game
from .. import protocol
from ..dealing import fresh_game, todays_game
from ..protocol import gesture
from ..rule_names import preset_title, read_deal_name
from ..table import describe_rules
from .panel import Panel

#: The presets in the order offered, each with its rules and what the full game is like.
_OFFERED = {
    "egypt": ("Three wastes and a store.", "Nearly every deal can be won: skill decides."),
    "casual": ("Three passes.", "Two deals in three can be won."),
    "classic": ("One pass.", "Few deals can be won."),
    "microsoft": ("Three passes, with the stock face up.", ""),
    "traditional": ("One pass, stock face up, and every card must go.", ""),
    "giza": ("A puzzle: every card is face up, and all must go.", ""),
    "tut": ("Draw three at a time, with no limit on passes.", ""),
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


class Choices(TypedDict):
    """What there is to choose from."""

    presets: list[Preset]
    sizes: list[SizeChoice]


@cache
def _choices(size: Size) -> Choices:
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
    return {"presets": presets, "sizes": sizes}


def _why_not(options: protocol.Rules) -> str:
    """Why the form's choices do not go together, in its own words."""
    try:
        Rules(stock=options.get("stock"), stock_face_up=options.get("stock_face_up", False))  # type: ignore[arg-type]
    except ValueError:
        return "The stock can be face up only if a draw turns one card."
    return "Three wastes, or columns, allow only 1 pass."


class NewPanel(Panel):
    """It deals by rules, by a seed or a deal's name, or today's deal."""

    outlasts_deals = True

    def describe(self) -> Choices:
        """The presets and the sizes."""
        return _choices(self.state.game.rules.size)

    @gesture
    def new(
        self, rules: protocol.Rules | str | None = None, seed: str = "", today: bool = False
    ) -> None:
        """Deal, by default under the rules in force."""
        state = self.state
        given: Any = rules or state.game.rules
        try:
            chosen = Rules(**given) if isinstance(given, dict) else as_rules(given)
        except (ValueError, TypeError):
            if isinstance(rules, dict):
                state.say(f"{_why_not(rules)} Choose again under New.", "refusal")
            return
        if today:
            return self._today(chosen)
        if seed.strip():
            return self._named(seed, chosen)
        game, remark = fresh_game(chosen, state.switches.winnable_only, state.switches.difficulty)
        replace_game(state.game, game)
        if remark:
            state.say(remark)

    def _named(self, text: str, rules: Rules) -> None:
        try:
            if re.search(r"(?i)pyramid\d+x[a-z2-7]{20}", text):
                game = Game.from_code(text)
            else:
                named, seed = read_deal_name(text[:2000])
                game = Game(seed, rules=named or rules)
        except InvalidSaveError as error:
            self.state.say(str(error), "refusal")
        except ValueError:
            self.state.say("That is not a deal's name. Copy all of it again.", "refusal")
        else:
            replace_game(self.state.game, game)

    def _today(self, rules: Rules) -> None:
        state, game = self.state, todays_game(rules)
        state.recorder.refresh()
        if tries := [entry for entry in state.recorder.tries_at(game) if entry.moves]:
            if tries[-1].name != state.attempt.name:
                state.recorder.open(tries[-1].name, state.game)
            state.say("This is your game of today's deal. Restart begins it again.")
            return
        replace_game(state.game, game)
        if state.switches.winnable_only and state.switches.difficulty:
            state.say("Today's deal is the same for everyone, so it ignores the difficulty.")
