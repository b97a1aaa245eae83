"""Options: how the board looks, and this deal's name."""

from __future__ import annotations

from ...game import deal_name
from ..state import Panel


class OptionsPanel(Panel):
    """Its switches are the widget's traits."""

    def describe(self) -> str | None:
        """The name that brings a friend to this deal and these rules, unless it was typed."""
        game = self.state.game
        return None if game.seed is None else deal_name(game.rules, game.seed, game.winnable_only)
