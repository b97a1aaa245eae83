"""A game tree is checked as a student would check it: by working back from its leaves."""

import base64
import random
import re
from fractions import Fraction
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import pytest

import pyramid_widget as pw
from tests.helpers import SMALL_RULES, expectimax, play_randomly, twins

ENDGAME = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
TEN = pw.Rules(rows=3, suits=2)


def leaves(tree):
    return [node for node in tree.root.walk() if node.kind == "end"]


def check(tree):
    for node in tree.root.walk():
        values = [branch.node.value for branch in node.branches]
        if node.kind == "chance":
            chances = [branch.probability for branch in node.branches]
            assert sum(chances) == 1
            assert node.value == sum(p * value for p, value in zip(chances, values, strict=True))
        elif node.kind == "choice":
            assert node.value == max(values) == expectimax(node.view)
            assert [b.best for b in node.branches] == [0 < v == node.value for v in values]
            assert sum(b.merged for b in node.branches) == len(node.view.legal_moves) > 1
        elif node.name:
            assert node.value == tree.nodes[node.name].value
            assert node.view.key == tree.nodes[node.name].view.key
        elif node.move:
            outcomes = node.view.outcomes(node.move)
            assert node.value == sum(p * expectimax(view) for p, view in outcomes)
        else:
            assert node.value == expectimax(node.view)


def test_eleven_twelfths_fits_a_page():
    tree = pw.game_tree(ENDGAME)
    check(tree)
    assert tree.value == Fraction(11, 12)
    assert all(leaf.name or leaf.value in (0, 1) for leaf in leaves(tree))
    width, height = tree.plot().figure.get_size_inches()
    assert width < 10 and height < 11


@pytest.mark.slow
@pytest.mark.parametrize("rules", SMALL_RULES, ids=str)
def test_every_node_is_worth_what_its_branches_make_it(rules):
    for seed in range(6):
        game = play_randomly(pw.Game(seed, rules=rules), random.Random(seed), seed // 2)
        depth = 1 if rules.stock == "spread" and game.view.unseen[1:] else 2
        check(tree := pw.game_tree(game, depth))
        assert {str(pw.game_tree(twin, depth)) for twin in twins(game, seed)} == {str(tree)}


@pytest.mark.slow
def test_every_ten_card_game_is_drawn_whole():
    for seed in range(30):
        check(pw.game_tree(pw.Game(seed, rules=TEN)))


def test_a_depth_leaves_the_best_chance_on_the_leaves():
    tree = pw.game_tree(ENDGAME, depth=2)
    check(tree)
    assert (tree.depth, list(tree.nodes)) == (2, ["A", "B", "C", "D"])
    assert str(tree).splitlines()[1:6] == [
        "[A] 11/12",
        "├ 4♦+9♣, draw * → (B) 11/12",
        "│ ├ four or nine (1/2) → 1 sure win",
        "│ ├ six (1/4), draw → 5/6 from here",
        "│ └ seven (1/4) → 5/6 from here",
    ]
    assert str(pw.game_tree(ENDGAME, depth=99)) == str(pw.game_tree(ENDGAME))


def test_a_certain_result_is_still_shown_being_played():
    game = pw.Game.from_position("4 / 6 7", stock="9 9 K")
    check(tree := pw.game_tree(game))
    assert tree.value == 1 and tree.depth > 1 and "won" in str(tree)
    game.play(pw.solve(game))
    assert str(pw.game_tree(game)).splitlines()[1:] == ["1 won"]


def test_a_worksheet_gives_no_fork_away():
    sheet = pw.game_tree(ENDGAME, values=False)
    plotted = " ".join(text.get_text() for text in sheet.plot().texts)
    for shown in (str(sheet), sheet._repr_html_(), plotted):
        assert "____" in shown and "(2/3)" in shown and "1 sure win" in shown
        assert not re.search(r"11/12|5/6|\*|thick|#d9a421", shown)
    assert sheet.value == Fraction(11, 12)


def test_each_node_holds_its_position_for_the_pointer_and_the_keyboard():
    tree = pw.game_tree(ENDGAME)
    page = ElementTree.fromstring(f"<div>{tree._repr_html_()}</div>")
    spots = page.findall(".//*[@class='pyramid-node'][@tabindex='0']")
    for spot, node in zip(spots, tree.root.walk(), strict=True):
        assert spot.find(".//{*}title").text == str(node.view)


@pytest.mark.slow
@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_a_plot_fits_the_axes_given_and_no_words_overlap(style):
    with plt.style.context(style):
        ax = pw.game_tree(ENDGAME).plot(ax=plt.subplots(figsize=(8, 6))[1])
        assert {text.get_color() for text in ax.texts} == {plt.rcParams["text.color"]}
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts]
    assert all(box.count_overlaps(boxes) <= 1 for box in boxes)
    assert all(ax.figure.bbox.contains(box.x1, box.y0) for box in boxes)


@pytest.mark.slow
def test_too_large_a_tree_is_refused_with_the_depth_that_fits():
    game = pw.Game.from_position("4 / 6 7 / 9 4 9 / 2 5 8 .", stock="4 6 7 9 J 5 8")
    with pytest.raises(ValueError, match="too large to read") as refusal:
        pw.game_tree(game)
    depth = int(re.search(r"depth=(\d+) would fit", str(refusal.value))[1])
    assert len(leaves(pw.game_tree(game, depth))) <= 80
    with pytest.raises(ValueError, match=f"depth={depth} would fit"):
        pw.game_tree(game, depth + 1)
    with pytest.raises(ValueError, match="no tree at any depth"):
        pw.game_tree(pw.Game(7), depth=1)


def test_mistakes_get_advice():
    with pytest.raises(ValueError, match="or None for the whole tree"):
        pw.game_tree(ENDGAME, depth=0)
    with pytest.raises(TypeError, match="expected a Game"):
        pw.game_tree(TEN)


def test_no_picture_covers_a_branch():
    page = ElementTree.fromstring(f"<div>{pw.game_tree(ENDGAME)._repr_html_()}</div>")
    points = " ".join(line.get("points") for line in page.findall(".//{*}svg/{*}polyline"))
    leftmost = min(float(point.partition(",")[0]) for point in points.split())
    for picture in page.findall(".//*[@class='pyramid-node']/{*}g"):
        left = float(picture.get("transform").removeprefix("translate(").split()[0])
        assert left + float(picture.find("{*}rect").get("width")) < leftmost


def test_a_part_of_a_tree_says_so_first():
    part = pw.game_tree(ENDGAME, depth=2)
    for text in str(part), part._repr_html_().removeprefix("<div>"):
        assert text.startswith("Only a part of the tree is drawn, as far as the first 2 forks.")
    assert "Only a part" not in str(pw.game_tree(ENDGAME))


@pytest.mark.parametrize(
    "tree",
    [pw.game_tree(ENDGAME), pw.tree(pw.next_rank(), pw.next_pairs(), ENDGAME)],
    ids=["game", "bayes"],
)
def test_an_image_stands_by_for_a_notebook_that_is_not_trusted(tree):
    page = ElementTree.fromstring(f"<div>{tree._repr_html_().replace('<br>', '')}</div>")
    live, image = page.find(".//*[@class='pyramid-live']"), page.find(".//img")
    assert live.get("style") == "display:none"
    assert image.get("alt").replace("\n", " ") in str(tree).replace("\n", " ")
    still = ElementTree.fromstring(base64.b64decode(image.get("src").partition(",")[2]))
    words = [[text.text for text in svg.findall("{*}text")] for svg in (still, live.find("{*}svg"))]
    assert words[0] == words[1] != []
