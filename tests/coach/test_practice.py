import pickle

import pytest

import pyramid_widget as pw
from pyramid_widget.coach import KINDS
from pyramid_widget.game import PRESETS
from tests.coach.test_many_reviews import blunder
from tests.coach.test_reviews import finish
from tests.helpers import WITHOUT_NUMBA, run_python

TEN = pw.Rules(rows=3, suits=2)


@pytest.mark.parametrize("rules", [*PRESETS, TEN], ids=str)
def test_a_puzzle_has_a_trap_and_exact_chances(rules):
    for puzzle in pw.puzzles(rules, 2, seed=1):
        chances = {m: c.exact for m, c in pw.best_chance(puzzle.game.view).after.items()}
        top = max(chances.values())
        assert puzzle.exact and top - chances[puzzle.tempting] >= 0.15
        assert {*puzzle.best} == {move for move in chances if top - chances[move] <= 0.02}
        for move in chances:
            check = puzzle.check(move)
            assert bool(check) is (move in puzzle.best)
            assert (check.chance, check.best_chance) == (float(chances[move]), float(top))
            assert " against " in check.reason and repr(check).startswith(("Right", "Wrong"))
        assert not puzzle.game.assisted and puzzle.best[0] not in repr(puzzle)


@pytest.mark.slow
def test_a_seed_gives_the_same_puzzles_everywhere_at_a_range_of_sizes_and_kinds():
    found = pw.puzzles("egypt", 8, seed="x")
    assert len({p.game.view.cards_left for p in found}) > 3 and len({p.kind for p in found}) > 2
    code = """
    import pyramid_widget as pw
    print([p.game.to_code() for p in pw.puzzles("casual", 2, seed="x")])
    """
    here = [puzzle.game.to_code() for puzzle in pw.puzzles("casual", 2, seed="x")]
    assert run_python(WITHOUT_NUMBA + code) == str(here)


def test_a_small_games_puzzle_is_a_deal_whose_tree_is_worth_drawing():
    [puzzle] = pw.puzzles(TEN, 1, seed=1)
    assert puzzle.game.views[0] == pw.Game(seed=puzzle.game.seed, rules=TEN).view
    assert 0 < pw.best_chance(puzzle.game).exact < 1
    assert "Only a part" not in repr(pw.game_tree(puzzle.game))


def test_ones_own_mistakes_come_costliest_first_and_show_no_stock():
    giza = finish(pw.Game(5, rules="giza"))
    first, second = pw.puzzles([blunder(), giza, blunder()])
    assert (first.game.rules, second.tempting) == (giza.rules, "6d 7c")
    assert second.game.view == blunder().views[3] and second.game.seed is None
    assert (second.best, second.kind) == (("draw",), "spent a partner")
    second.game.play("draw")
    assert pickle.loads(pickle.dumps(second)).check("draw")
    with pytest.raises(pw.IllegalMoveError):
        second.check("Kd")


def test_with_nothing_to_draw_on_it_says_so():
    with pytest.raises(ValueError, match="no mistake to practise"):
        pw.puzzles(blunder(), kind="misused the store")
    with pytest.raises(ValueError, match="allow no puzzle"):
        pw.puzzles(pw.Rules(rows=2, ranks=5, suits=1))
    with pytest.raises(ValueError, match="at most 200"):
        pw.puzzles("casual", 10**6)


def test_each_kind_in_the_manual_has_its_advice_and_a_position_that_shows_it(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "practice.md").read_text(encoding="utf-8")
    lines = [line.strip("|").split("|") for line in page.splitlines() if line.count("|") == 7]
    rows = [[cell.strip(" `") for cell in line] for line in lines[2:]]
    assert {row[0] for row in rows} == set(KINDS) - {"other"}
    for kind, advice, pyramid, waste, stock, move in rows:
        cards = {"waste": waste} if waste else {"rules": "egypt"}
        game = pw.Game.from_position(pyramid, stock=stock, **cards)
        game.play(move)
        assert (pw.review(game).steps[0].kind, advice) == (kind, KINDS[kind])
