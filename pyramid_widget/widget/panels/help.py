"""Help: the rules in force, for a newcomer."""

from __future__ import annotations

from functools import cache

from ...game import RANK_WORDS, ROW_BONUS, STYLES, Rules
from ..state import Panel
from ..table import ASSISTED

_DRAWS = {
    "single": "Click the stock to turn a card onto the waste, whose top card is exposed.",
    "threes": "Click the stock to turn three cards onto the waste. Only its top card is exposed.",
    "spread": "Click the stock to turn a card onto each of three wastes, whose tops are exposed.",
    "columns": "There is no stock. The uncovered card of each column is exposed.",
}


class HelpPanel(Panel):
    """Every board has it."""

    is_control = False

    def describe(self) -> list[str]:
        """Its paragraphs."""
        return _how_to_play(self.state.shown.rules)


@cache
def _how_to_play(rules: Rules) -> list[str]:
    size, lone = rules.size, rules.size.lone_name
    courts = "".join(f", {RANK_WORDS[rank - 1]} is {rank}" for rank in range(11, size.ranks))
    lines = [
        f"Remove all {size.cards} cards to win."
        if rules.goal == "deck"
        else "Clear the pyramid to win.",
        f"Click two exposed cards that total {size.ranks}, or drag one onto the other. "
        f"Ace is 1{courts}. A {lone} goes alone. A card is exposed when nothing overlaps it.",
    ]
    if size != Rules().size:
        lines.append(f"The deck has {size.cards} cards, {size.span}.")
    if rules.overlap:
        lines.append("A pyramid card may also pair with the one exposed card that covers it.")
    if rules.stock_face_up:
        lines.append("The stock's top card is exposed too. Draw moves it onto the waste.")
    else:
        lines.append(_DRAWS[rules.stock])
    if rules.passes != 1:
        times = {None: "as often as you like", 2: "once", 3: "twice"}.get(rules.passes)
        times = times or f"{(rules.passes or 0) - 1} times"
        order = "the waste in the same order"
        if STYLES[rules.stock].piles > 1:
            order = "the wastes from the right, each from its bottom card"
        lines.append(f"When the stock is empty, redeal {order}, {times}.")
    elif STYLES[rules.stock].turns:
        lines.append("There is no redeal: you go through the stock once.")
    if rules.store:
        lines.append(
            f"The store keeps one card, but never a {lone}: choose an exposed card and then the "
            "store. It stays exposed there, and leaves only in a pair."
        )
    endless = "you have seen every card, and drawing can lead to no other move"
    lines.append(f"You lose when {endless if rules.passes is None else 'no move is left'}.")
    bonus = f"from {ROW_BONUS[size.rows - 1]} up to {ROW_BONUS[0]}"
    return [*lines, f"A removal scores 5. Each emptied row earns a bonus, {bonus}.", ASSISTED]
