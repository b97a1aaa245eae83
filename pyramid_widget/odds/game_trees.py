"""The tree of a game's choices and chances, with the exact chance of a win at each node."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from html import escape
from string import ascii_uppercase
from typing import TYPE_CHECKING

from ..common.messages import quote, whole_number
from ..game import Game, View, caveats, view_of
from .answers import headline
from .game_nodes import Branch, Grower, Node
from .game_tree_drawing import GameTreeDrawing, branch_words, node_words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The most leaves and levels that can be read.
MOST_LEAVES, MOST_LEVELS = 80, 12
#: How much is drawn of a game whose result is certain from the start, unless a depth is given.
_LEAVES_IF_CERTAIN = 20


class GameTree:
    """What ``game_tree`` returns. A notebook draws it, and ``print`` gives it as an outline.

    Attributes:
        value: the best fair chance of a win, as a ``Fraction``.
        root: the first node. A node has a ``kind``, a ``value``, a ``view`` and ``branches``.
        nodes: a dict of the choice and chance nodes, by their letters.
        depth: how many forks the longest branch passes through.
    """

    def __init__(self, view: View, depth: int | None, values: bool) -> None:
        grower, self.depth = Grower(view), 0
        asked = depth is not None or grower.stops_when_certain
        while not grower.is_whole and self.depth != depth:
            most = MOST_LEAVES if asked or not self.depth else _LEAVES_IF_CERTAIN
            if self.depth < MOST_LEVELS and grower.grow(most):
                self.depth += 1
            elif asked or not self.depth:
                raise _too_large(self.depth)
            else:
                break
        self._trunk, self._values = grower.trunk, values
        self.root: Node = grower.trunk.node
        self.value: Fraction = self.root.value
        forks = [node for node in self.root.walk() if node.branches]
        self.nodes: dict[str, Node] = dict(zip(_letters(), forks, strict=False))
        for name, node in self.nodes.items():
            node.name = name
        for node in self.root.walk():
            node.name = node.repeats.name if node.repeats else node.name
        self._notes = list(caveats(view))
        if not (asked or grower.is_whole):
            self._notes.insert(0, "The result is certain from the start, so only a part is drawn.")

    def _heading(self) -> str:
        if self._values:
            return f"The best fair player's chance to win is {headline(self.value, True)}."
        return "Fill in the chance to win at each node, working from the leaves to the root."

    def _legend(self) -> list[str]:
        legend = (
            "A square is a choice, and is worth its best branch"
            + (", which is drawn thick" if self._values else "")
            + ". A circle is a turn of the cards, and is worth the average of its branches, "
            "weighted by their probabilities. Moves after a comma are forced."
        )
        return [legend] * bool(self.nodes) + self._notes

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the tree with matplotlib, as for a slide or a handout."""
        drawing = GameTreeDrawing(self._trunk, self._values)
        return drawing.plot([self._heading()], self._legend(), ax)

    def _outline(self, branch: Branch, first: str, rest: str) -> Iterator[str]:
        node, label = branch.node, branch_words(branch)
        name = {"choice": f"[{node.name}] ", "chance": f"({node.name}) ", "end": ""}[node.kind]
        mark = " *" * (branch.best and self._values)
        yield f"{first}{label}{mark}{' → ' * bool(label)}{name}" + node_words(branch, self._values)
        for each in node.branches:
            last = each is node.branches[-1]
            yield from self._outline(each, rest + "├└"[last] + " ", rest + "│ "[last] + " ")

    def __repr__(self) -> str:
        key = "[ ] is a choice, ( ) a turn of the cards" + ", * a best move" * self._values
        lines = [self._heading(), *self._outline(self._trunk, "", "")]
        return "\n".join(lines + [f"{key}."] * bool(self.nodes) + self._notes)

    def _repr_html_(self) -> str:
        below = [*self._legend(), "Point at a node, or select it, to see its position."]
        return (
            f"<div>{escape(self._heading())}</div>"
            + GameTreeDrawing(self._trunk, self._values).html("A game tree")
            + f'<div style="max-width:60em">{escape(" ".join(below))}</div>'
        )


def _letters() -> Iterator[str]:
    """A to Z, and then A2 to Z2 and so on."""
    return (f"{letter}{lap}" for lap in ("", 2, 3, 4) for letter in ascii_uppercase)


def _too_large(depth: int) -> ValueError:
    advice = f"depth={depth} would fit" if depth else "not even depth=1 would fit"
    return ValueError(
        f"this tree is too large to read, with over {MOST_LEAVES} leaves or {MOST_LEVELS} levels: "
        + advice
    )


def game_tree(game: Game | View, depth: int | None = None, *, values: bool = True) -> GameTree:
    """The choices and chances that lie ahead of a fair player, with the exact value of each.

    Cards that can turn up are merged by rank, and forced moves are folded into their branch. A
    branch ends where the result is certain, or where it repeats a position drawn elsewhere.

    Args:
        game: a game, a board or a view. The order of the unseen cards is not used.
        depth: how many forks to follow, or ``None`` for the whole tree. A leaf that is cut short
            carries its best chance.
        values: ``False`` makes a worksheet, with the forks' values and the best moves left out.

    Raises:
        ValueError: if the tree is too large to read, with the depth that would fit.

    >>> game_tree(Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")).value
    Fraction(11, 12)
    """
    if depth is not None:
        depth = whole_number("depth", depth, other=", or None for the whole tree")
    if values not in (True, False):
        raise ValueError(f"values must be True or False, not {quote(values)}")
    return GameTree(view_of(game), depth, bool(values))
