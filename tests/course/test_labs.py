import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations
from math import exp

import pytest
from scipy.stats import norm

import pyramid_widget as pw
from pyramid_widget.course.checking import unnoticed
from pyramid_widget.course.exercises import solved
from pyramid_widget.course.keys import of_lab
from pyramid_widget.course.students import LABS
from tests.helpers import play_randomly

GREEDY = pw.strategies.greedy
BY_THE_ODDS = {
    "1a": lambda game: pw.probability(pw.next_card(rank="K"), game),
    "3b": lambda game: pw.expectation(pw.count(rank="K", exposed=True)),
    "3c": lambda game: pw.probability(pw.next_rank(1) + pw.next_rank(2) == 13),
    "3d": lambda game: pw.expectation(pw.open_removals()),
}


def wanted(game):
    return {13 - card.rank for card in game.exposed if card not in game.waste} - {0}


def partners(game, k):
    return pw.count(rank=wanted(game), in_next=k)


def second(game):
    return pw.next_card(rank=wanted(game), at=2)


def with_kings(game):
    return pw.joint(partners(game, 3), pw.count(rank="K", in_next=3), game)


def after_each(game):
    return [game.view.after(move) for move in game.legal_moves[:2]]


def removals_after_a_draw(view):
    drawn = [view.after("draw", turned=card) for card in view.unseen]
    return Fraction(sum(m.kind == "remove" for v in drawn for m in v.legal_moves), len(drawn))


JACK, SEVEN = pw.draws_until(rank="J"), pw.draws_until(rank=7)
AT_THEIR_POSITIONS = {
    "1e": lambda g: pw.probability(pw.next_pairs(), g),
    "1f": lambda g: pw.probability(second(g), g, given=~pw.next_pairs()),
    "1g": lambda g: pw.probability(second(g), g),
    "1h": lambda g: pw.best_chance(g).after[g.legal_moves[0]].exact,
    "2e": lambda g: pw.probability(partners(g, 5) == 2, g),
    "2f": lambda g: pw.distribution(partners(g, 5), g).binomial[2],
    "2g": lambda g: pw.probability(partners(g, 3) >= 1, g),
    "2h": lambda g: pw.expectation(pw.draws_until(rank=wanted(g)), g),
    "2i": lambda g: pw.probability(
        pw.draws_until(rank=10, times=sum(c.rank == 10 for c in g.view.unseen)) > SEVEN, g
    ),
    "3e": lambda g: max(5 * pw.probability(pw.next_pairs(), view) for view in after_each(g)),
    "3f": lambda g: pw.expectation(pw.open_removals(), g),
    "5f": lambda g: max(map(removals_after_a_draw, after_each(g))),
    "6d": lambda g: (
        1 - pw.best_chance(g.view.after("draw", turned="6d").after("4d 9d").after("6d 7c")).exact
    ),
    "7a": lambda g: pw.probability(partners(g, 3) >= 2, g),
    "7b": lambda g: pw.probability(pw.next_pairs(), g, given=partners(g, 3) >= 2),
    "7c": lambda g: with_kings(g)[1, 1],
    "7d": lambda g: with_kings(g).covariance,
    "7e": lambda g: pw.probability(JACK < SEVEN, g, given=JACK <= 2),
}
SUITS = [pw.count(suit=suit, in_next=6) for suit in "shdc"]
TOTAL = sum(pw.next_rank(at) for at in range(1, 7))
LONGEST = pw.maximum(pw.count(suit=suit, in_next=5) for suit in "shdc")
AT_THEIR_POSITIONS |= {
    "10a": lambda g: sum(pw.probability(suit == 0, g) for suit in SUITS),
    "10b": lambda g: pw.probability(pw.minimum(SUITS) == 0, g),
    "10c": lambda g: exp(
        -pw.expectation(sum(pw.next_card(rank=r, at=r) for r in range(1, len(g.stock) - 9)), g)
    ),
    "10d": lambda g: norm.sf(int((t := pw.distribution(TOTAL, g)).mean) + 5.5, 1.0 * t.mean, t.std),
    "10e": lambda g: pw.distribution(TOTAL, g).variance / 15**2,
    "10f": lambda g: pw.probability(LONGEST >= 3, g),
}


def gain(game, chance):
    prize = int("".join(str(card.rank) for card in game.deal[3:6]))
    return chance * (prize + 100) - 100


def every_order(game):
    deals = ([*game.deal[:6], *stock] for stock in permutations(game.view.unseen))
    games = [pw.Game(deal=deal, rules=game.rules) for deal in deals]
    for each in games:
        each.play(game.history)
    return games


def backwards(games, drops):
    """The best fair chance, from games that look alike so far, with no help from the solver."""
    if not games[0].legal_moves:
        return Fraction(games[0].status == "won")
    values, later = [], []
    for move in games[0].legal_moves:
        groups = defaultdict(list)
        for game in games:
            (after := game.copy()).play(move)
            groups[after.view].append(after)
        values.append(sum(len(g) * backwards(g, later) for g in groups.values()) / len(games))
    drops += [max(values) - min(values), *later] if 0 < max(values) < 1 else []
    return max(values)


def after_each_first_card(game):
    for card in game.view.unseen:
        games = every_order(game)
        for each in games:
            each.draw()
        yield backwards([each for each in games if each.waste[-1] == card], [])


def largest_drop(game):
    backwards(every_order(game), drops := [])
    return max(drops)


def greedy_given_winnable(game):
    return pw.probability(pw.wins(GREEDY), game, given=pw.can_be_won())


AT_THEIR_POSITIONS |= {
    "9a": lambda g: backwards(every_order(g), []),
    "9b": lambda g: gain(g, min(after_each_first_card(g))),
    "9c": lambda g: sum(gain(g, chance) for chance in after_each_first_card(g)) / 4,
    "9d": lambda g: gain(g, largest_drop(g)) - gain(g, 0),
    "9e": lambda g: gain(g, greedy_given_winnable(g)),
}
CLASS = [f"Student {number}" for number in range(120)]


@pytest.mark.parametrize("exercise", BY_THE_ODDS)
@pytest.mark.slow
def test_a_game_on_no_lab_seed_is_taken_as_it_stands(exercise):
    for seed in range(30):
        game = play_randomly(pw.Game(seed), random.Random(seed), seed % 12)
        right = BY_THE_ODDS[exercise](game)
        for form in (right, float(right), str(right)):
            assert pw.check(form, exercise, game).correct
        assert not pw.check(right + Fraction(1, 10**15), exercise, game)


@pytest.mark.slow
@pytest.mark.parametrize("exercise", AT_THEIR_POSITIONS)
def test_each_key_is_confirmed_a_second_way(exercise):
    for name in CLASS[: 4 if exercise.startswith("9") else 12]:
        lab = pw.Lab(int(exercise[:-1]), name)
        assert lab.check(AT_THEIR_POSITIONS[exercise](lab.position(exercise)), exercise)


@pytest.mark.slow
def test_lab_8s_keys_agree_with_a_recurrence_and_with_riffling():
    orders = [1]
    for n in range(2, 53):
        padded = [0, *orders, 0]
        orders = [(r + 1) * padded[r + 1] + (n - r) * padded[r] for r in range(n)]
    tails = [sum(orders[:r]) / sum(orders) for r in range(53)]

    def rising(deck):
        place = {card: at for at, card in enumerate(deck)}
        new = pw.riffle(0)()
        return 1 + sum(place[new[i + 1]] < place[new[i]] for i in range(51))

    for name in CLASS[:12]:
        lab = pw.Lab(8, name)
        assert lab.check(tails[rising(lab.position("8b").deal)], "8b")
    key = pw.answer_key("Ada", 8).iloc[0]
    assert key["8a"] == Fraction(sum(r * n for r, n in enumerate(orders, 1)), sum(orders))
    assert tails[key["8c"]] <= 0.05 < tails[key["8c"] + 1]
    rejected = sum(rising(pw.riffle(7)(seed)) <= key["8c"] for seed in range(3000))
    assert rejected / 3000 == pytest.approx(key["8d"], abs=0.02)


def asked_in(lab):
    return [one for one in of_lab(lab) if one.has_key]


@pytest.mark.slow
@pytest.mark.parametrize("lab", sorted(LABS - {*range(1, 9)}))
def test_most_answers_of_the_later_labs_are_shared_by_at_most_a_quarter_of_a_class(lab):
    key = pw.answer_key(CLASS, lab)
    # Answers that agree to three figures are as good as shared.
    most = [Counter(f"{float(x):.3g}" for x in key[name]).most_common(1)[0][1] for name in key]
    assert sum(count <= len(CLASS) / 4 for count in most) > len(most) / 2


@pytest.mark.slow
@pytest.mark.parametrize("lab", sorted(LABS))
def test_no_lab_marks_its_target_mistake_right(lab):
    asked = asked_in(lab)
    for name in CLASS:
        for exercise in asked:
            key = solved(exercise, name).key
            # These two are on deals taken as they come, where a lesser slip may do no harm.
            as_dealt = exercise.name in ("1a", "6e")
            assert not {*unnoticed(key)} & {*list(key.mistakes)[: 1 if as_dealt else None]}


def taking_and_waiting(game):
    """Whether each can still win lab 6's endgame, once its first card is a 6 or a 7."""
    game.draw()
    taken = game.copy()
    taken.play("4d 9d, 6d 7c" if game.waste[-1] == "6d" else "4d 9c, 7d 6c")
    game.draw()
    return pw.solve(taken).winnable, pw.solve(game).winnable


@pytest.mark.slow
def test_every_student_meets_the_decisions():
    for name in CLASS[:40]:
        take, wait = pw.best_chance(pw.Lab(1, name).position("1h")).after.values()
        assert take.exact < wait.exact == 1
        left, right, _ = pw.best_chance(pw.Lab(2, name).position("2i")).after.values()
        assert left.exact > right.exact
        game = pw.Lab(6, name).position("6d")
        assert sorted(taking_and_waiting(game)) == [False, True]


@pytest.mark.slow
def test_lab_4s_choice_shows_in_400_games():
    for name in CLASS[:5]:
        views = after_each(pw.Lab(4, name).position("4e"))
        a, b = (sum(pw.sample(pw.wins(GREEDY), view, n=400, seed=1).values) for view in views)
        assert abs(a - b) > 20


@pytest.mark.slow
def test_lab_9s_tree_fits_a_page_and_has_a_choice_that_greedy_gets_wrong():
    kinds = set()
    for name in CLASS[:30]:
        game = pw.Lab(9, name).position("9.1")
        tree = pw.game_tree(game)
        squares = [node for node in tree.nodes.values() if node.kind == "choice"]
        drops = {node.value - branch.node.value for node in squares for branch in node.branches}
        assert 7 <= len(tree.nodes) <= 15 and len(drops) == 2
        assert pw.probability(pw.wins(GREEDY), game) < tree.value
        kinds.add(tree.value < pw.probability(pw.can_be_won(), game))
    assert kinds == {True, False}


@pytest.mark.slow
def test_lab_6s_account_of_its_endgame_is_true():
    lost = {"take": [], "wait": []}
    for order in map("".join, permutations("4679")):
        game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock=list(order))
        first = game.copy()
        first.draw()
        assert pw.best_chance(first).exact == (Fraction(5, 6) if order[0] in "67" else 1)
        if order[0] in "67":
            for way, wins in zip(lost, taking_and_waiting(game), strict=True):
                lost[way] += [] if wins else [order]
    assert lost == {"take": ["6794", "7694"], "wait": ["6974", "7964"]}


#: Ada's answers. ``test_released_notebooks.py`` holds those of the earlier labs.
PINNED = {
    9: "0.958333 443.333 524.833 135.833 389",
    10: "0.587461 0.53354 0.560488 0.275933 0.272404 0.348813",
}


@pytest.mark.parametrize("lab", sorted(LABS - {*range(1, 9)}))
@pytest.mark.slow
def test_positions_that_have_been_handed_out_never_change(lab):
    assert " ".join(f"{float(x):.6g}" for x in pw.answer_key("Ada", lab).iloc[0]) == PINNED[lab]


@pytest.mark.slow
def test_the_solver_may_be_on_either_side():
    study = pw.winnability(100, "casual", seed=1)
    for result in (pw.compare(GREEDY, study), pw.compare(study, GREEDY)):
        assert pw.check(pw.simulate(GREEDY, 100, "casual", 1).wins / study.wins, "6e", result)


def test_a_position_with_no_answer_says_so():
    game = pw.Game(7)
    game.play(["draw"] * 24)
    assert "undo some draws" in pw.check(0, "1a", game).message
    with pytest.raises(TypeError, match="about your Game"):
        pw.check(0, "1a")
    with pytest.raises(ValueError, match="they are 1a, 1e"):
        pw.check(0, "9z")
    with pytest.raises(ValueError, match=f"labs are 1 to {max(LABS)}"):
        pw.Lab(99, "Ada")


@pytest.mark.parametrize("draws", [0, 5, 6, 7, 24])
@pytest.mark.slow
def test_the_check_agrees_with_the_key_wherever_the_board_is(draws):
    for name, key in pw.answer_key(CLASS[:20], 1).iterrows():
        game = pw.Game(pw.lab_seed(1, name))
        while len(game.stock) > 24 - draws:
            game.play(game.legal_moves[0])
        assert pw.check(key["1a"], "1a", game)
        if draws < 24 and (shown := BY_THE_ODDS["1a"](game)) != key["1a"]:
            said = pw.check(shown, "1a", game)
            assert not said
            assert "right for where your board has got to" in said.message
            assert "stop at 18" in said.message


def test_a_new_deal_does_not_change_whose_exercise_it_is():
    lab = pw.Lab(1, "Ada")
    board = pw.PyramidWidget(lab.seed)
    board.game.new_deal(7)
    assert lab.check(pw.answer_key("Ada", 1).loc["Ada", "1a"], "1a", board)
    assert "where your board has got to" in lab.check(2 / 24, "1a", board).message


def test_other_runs_on_a_lab_seed_are_told_so():
    runs = pw.simulate(GREEDY, 500, "casual", pw.lab_seed(4, "Ada"))
    assert pw.check(800, "4b", runs)
    assert "right for the results that you have now" in pw.check(2000, "4b", runs).message


def test_slips_are_named_and_rounding_is_not_blamed_for_them():
    for name in CLASS[:8]:
        lab, game = pw.Lab(7, name), pw.Lab(7, name).position("7.1")
        exactly_two = pw.probability(partners(game, 3) == 2, game)
        assert "exactly two" in lab.check(float(exactly_two), "7.1").message
        lab, game = pw.Lab(10, name), pw.Lab(10, name).position("10.2")
        one, two = (
            sum(pw.probability(sum(suits) == 0, game) for suits in combinations(SUITS, k))
            for k in (1, 2)
        )
        said = lab.check(float(one - two), "10.2")
        assert said or "lack three suits" in said.message
    added = 23 / 24 * 552 + 1 / 24 * 100
    assert "taken away, not added" in pw.Lab(9, "Ada").check(added, "9.3").message


def test_a_z_from_a_table_is_accepted():
    for name in CLASS[:8]:
        lab = pw.Lab(10, name)
        total = pw.distribution(TOTAL, lab.position("10.4"))
        z = (int(total.mean) + 5.5 - float(total.mean)) / total.std
        tail = norm.sf(round(z, 2))
        assert all(lab.check(x, "10.4") for x in (tail, round(tail, 4), round(tail, 3)))
        assert not lab.check(norm.sf(z + 0.02), "10.4")


def test_a_step_is_taken_in_any_form_that_a_check_takes():
    lab = pw.Lab(9, "Ada")
    for form in (3 / 8, "3 / 8", "37.5%", Fraction(3, 8)):
        assert lab.check_step(form, Fraction(3, 8)) == "Right."
    assert "rounded too far" in lab.check_step(0.38, Fraction(3, 8))
    assert "Not answered" in lab.check_step(..., 1)
