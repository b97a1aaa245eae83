"""Pyramid as a Gymnasium environment: ``gymnasium.make("pyramid_widget.gym:Pyramid-v0")``.

``docs/agents.md`` specifies the actions and the observation.
"""

from __future__ import annotations

import base64
import io
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, combinations
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .common.messages import quote
from .game import (
    DRAW,
    REDEAL,
    STYLES,
    Game,
    Move,
    Rules,
    View,
    as_rules,
    bits_of,
    pyramid_of,
    talon_of,
    view_of,
)
from .simulation import Strategy, name_of
from .widget import still_pictures

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'the environment needs gymnasium: run pip install "pyramid-widget[gym]"', name=error.name
    ) from None

__all__ = ["PyramidEnv", "as_strategy"]

Vector = NDArray[np.int8]
#: Where passes are unlimited, an episode is truncated after so many whole ones with only draws.
IDLE_PASSES = 3
_MOST_REDEALS = 127


class _Encoding:
    """How views and moves become numbers under one set of rules."""

    def __init__(self, rules: Rules) -> None:
        size, style = rules.size, STYLES[rules.stock]
        self.rules, self.places = rules, size.places
        self.piles = style.piles if style.turns else min(style.piles, size.stock)
        self.depth = size.stock if style.turns else -(-size.stock // style.piles)
        piles = [f"{style.noun} {n + 1}" for n in range(self.piles)]
        piles = piles if style.piles > 1 else [style.noun]
        #: The places from which a card can be played, in the order of ``Talon.tops``.
        slots = [f"row {r} card {c + 1}" for r in range(1, size.rows + 1) for c in range(r)]
        slots += piles
        if rules.stock_face_up:
            slots.append("stock")
        if rules.store:
            slots.append("store")
        every = range(len(slots))
        keys: list[tuple[Any, ...]] = [(DRAW.kind,), (REDEAL.kind,)]
        keys += [("remove", slot) for slot in every]
        keys += [("remove", *pair) for pair in combinations(every, 2)]
        keys += [("store", slot) for slot in every[:-1] if rules.store]
        self.numbers = {key: number for number, key in enumerate(keys)}
        self.actions = tuple(
            f"{kind} {' + '.join(slots[slot] for slot in where)}".strip() for kind, *where in keys
        )
        self.store = len(slots) - 1
        self.redeals = min((rules.passes or 1) - 1, _MOST_REDEALS)
        highs = {
            "pyramid": [size.ranks] * size.places,
            **{name: [size.ranks] * self.depth for name in piles},
            "stock": [size.ranks] * size.stock,
            "store": [size.ranks],
            "unseen": [size.suits] * size.ranks,
            "redeals": [max(self.redeals, 1)],
        }
        self.high = np.array([high for part in highs.values() for high in part], np.int8)
        stops = accumulate(map(len, highs.values()))
        self.fields = {
            name: slice(stop - len(highs[name]), stop)
            for name, stop in zip(highs, stops, strict=True)
        }
        self._of_rank = [
            bits_of(card for card in size.deck if card.rank == rank + 1)
            for rank in range(size.ranks)
        ]

    def observation(self, view: View) -> Vector:
        """All that a fair player needs: it is equal exactly where ``view.key`` is."""
        rules, piles, stock, unseen, stored, pass_number = talon_of(view)
        row = bytearray([card.rank if card else 0 for card in pyramid_of(view).places()])
        for pile in piles[: self.piles]:
            row += bytes([card.rank for card in reversed(pile)]).ljust(self.depth, b"\0")
        row += bytes([card.rank for card in stock]).ljust(rules.size.stock, b"\0")
        row.append(stored.rank if stored else 0)
        row.extend([(unseen & cards).bit_count() for cards in self._of_rank])
        row.append(min(rules.passes - pass_number, _MOST_REDEALS) if rules.passes else 0)
        return np.frombuffer(row, np.int8)

    def moves(self, view: View) -> dict[int, Move]:
        """The legal moves, by their actions."""
        place_of, talon, found = pyramid_of(view).place_of, talon_of(view), {}
        outside = {pile[-1]: slot for slot, pile in enumerate(talon.piles, self.places) if pile}
        if talon.stock:
            outside[talon.stock[0]] = self.places + self.piles
        if talon.stored:
            outside[talon.stored] = self.store
        for move in view.legal_moves:
            slots = [outside[card] if card in outside else place_of[card] for card in move.cards]
            slots.sort()
            found[self.numbers[(move.kind, *slots)]] = move
        return found

    def mask(self, moves: dict[int, Move]) -> Vector:
        """1 for each legal action, and 0 for the others."""
        mask = bytearray(len(self.actions))
        for action in moves:
            mask[action] = 1
        return np.frombuffer(mask, np.int8)

    def action(self, given: Any) -> int:
        """Accept a number from the action space."""
        if not isinstance(given, int) and np.size(given) == 1:  # such as a batch of one
            given = np.asarray(given).item()
        number = given if isinstance(given, int) else -1
        if not 0 <= number < len(self.actions):
            raise ValueError(
                f"an action is a whole number from 0 to {len(self.actions) - 1}, not {quote(given)}"
            )
        return number


_encoding = lru_cache(64)(_Encoding)


class PyramidEnv(gymnasium.Env[Vector, Any]):
    """A game of Pyramid an episode, for a player who cannot see the stock.

    An illegal action changes nothing and earns nothing. ``info["action_mask"]`` has the legal ones.

    Args:
        rules: a ``Rules`` or a preset's name.
        reward: ``"win"`` for 1 on the winning move, or ``"points"`` for what each move scores.
        render_mode: ``"ansi"`` for text, or ``"rgb_array"`` for a picture.

    Attributes:
        game: the episode's ``Game``. It holds the hidden order, so an agent must not read it.
        actions: what each action does, in words.
        fields: the slice of an observation that holds each part of the position.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules | str = "classic",
        reward: Literal["win", "points"] = "win",
        render_mode: str | None = None,
    ) -> None:
        if reward not in ("win", "points"):
            raise ValueError(f"reward must be 'win' or 'points', not {quote(reward)}")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode must be 'ansi' or 'rgb_array', not {quote(render_mode)}")
        self._encoding = encoding = _encoding(as_rules(rules))
        self._points, self.render_mode = reward == "points", render_mode
        self.actions, self.fields = encoding.actions, dict(encoding.fields)
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = gymnasium.spaces.Box(0, encoding.high, dtype=np.int8)
        self._deal(None)

    def _deal(self, seed: int | None) -> None:
        self.game = Game(seed=seed, rules=self._encoding.rules)
        self._last_active = 1
        self._look()

    def _look(self) -> None:
        self._view = self.game.view
        self._moves = self._encoding.moves(self._view)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """Deal ``Game(seed)`` or, with no seed, the next deal that the last seed leads to."""
        if options:
            raise ValueError(f"reset takes no options, but was given {quote(options)}")
        super().reset(seed=seed)
        self._deal(int(self.np_random.integers(2**53)) if seed is None else seed)
        return self._encoding.observation(self._view), self._info(False)

    def step(self, action: int) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        """Play an action. The episode terminates when the game is won or lost."""
        if self.game.view is not self._view:  # it was played from a board or a cell
            self._look()
        move, before, reward = self._moves.get(self._encoding.action(action)), self._view, 0.0
        if move:
            self.game.play(move)
            self._look()
            if move.cards:
                self._last_active = self._view.pass_number
                gained = self._view.score - before.score
                reward = float(gained if self._points else not self._view.cards_left)
        view, over = self._view, not self._moves
        idle = view.rules.passes is None and view.pass_number > self._last_active + IDLE_PASSES
        return (
            self._encoding.observation(view),
            reward,
            over,
            idle and not over,
            self._info(move is None),
        )

    def _info(self, illegal: bool) -> dict[str, Any]:
        return {"action_mask": self._encoding.mask(self._moves), "illegal": illegal}

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal, as sb3-contrib's MaskablePPO asks."""
        return self._encoding.mask(self._encoding.moves(self.game.view)).astype(bool)

    def render(self) -> Any:
        """The position as text or as an array of pixels, according to ``render_mode``."""
        if self.render_mode != "rgb_array":
            return str(self.game) if self.render_mode else None
        from PIL import Image

        png = base64.b64decode(still_pictures(self.game.view, "")[0]["image/png"])
        return np.array(Image.open(io.BytesIO(png)).convert("RGB"))


def as_strategy(policy: Callable[[Vector, Vector], Any], name: str | None = None) -> Strategy:
    """Turn a policy into a strategy, which ``tournament``, ``wins`` and ``board.replay`` take.

    The policy is called with an observation and an action mask. It returns an action, or else a
    value for every action, and the legal one with the highest value is then played.
    """
    if not callable(policy):
        raise TypeError(
            f"a policy is a function of an observation and an action mask, not {quote(policy)}"
        )

    def strategy(view: View) -> Move:
        view = view_of(view)
        encoding = _encoding(view.rules)
        moves = encoding.moves(view)
        if not moves:
            raise ValueError(f"there is no move to choose: the game is {view.status}")
        chosen = policy(encoding.observation(view), encoding.mask(moves))
        if isinstance(chosen, tuple) and len(chosen) == 2:
            raise TypeError(
                "the policy gave a pair: return the action alone, as in predict(...)[0]"
            )
        if np.size(chosen) > 1:
            values = np.squeeze(chosen)
            if values.shape != (len(encoding.actions),):
                raise ValueError(
                    f"the policy gave values of shape {np.shape(chosen)}, but these rules have "
                    f"{len(encoding.actions)} actions: give one action, or a value for each"
                )
            return moves[max(sorted(moves), key=lambda action: values[action])]
        action = encoding.action(chosen)
        if action not in moves:
            raise ValueError(
                f"the policy chose action {action}, '{encoding.actions[action]}', "
                f"but the mask allows only {sorted(moves)}"
            )
        return moves[action]

    strategy.__name__ = name or name_of(policy)
    return strategy


gymnasium.register("Pyramid-v0", entry_point=f"{__name__}:PyramidEnv")
