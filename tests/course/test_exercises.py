from fractions import Fraction
from math import comb

import pytest

import pyramid_widget as pw
from tests.course.hand_ins import hand_in


def test_an_instructors_exercise_has_a_check_and_a_key():
    def kings(game):
        return sum(card.rank == 13 for card in game.view.unseen)

    none = pw.count(rank="K", in_next=3) == 0
    event = pw.Exercise("a", none, position=4, lab="quiz", mistakes={"opposite": ~none})
    mean = pw.Exercise("b", pw.count(rank="K", in_next=3), position=4, lab="quiz")
    function = pw.Exercise("c", kings, position=4, lab="quiz")
    game = event.position("Ada")
    assert (game.seed, len(game.stock)) == (pw.lab_seed("quiz", "Ada"), 20)
    k = kings(game)
    right = Fraction(comb(20 - k, 3), comb(20, 3))
    game.new_deal(7)
    assert event.check(right, game) and event.check(right, name="ada") and event.check(right, "Ada")
    assert event.check(1 - right, name="Ada").message == "Not yet: opposite."
    assert mean.check(3 * k / 20, game) and pw.check(k, function, game)
    assert event.key(["Ada"], seeds=True).loc["Ada"].tolist() == ["quiz/ada", right]


def test_an_exercise_may_be_conditional_before_dealing_or_on_any_position():
    king = pw.next_card(rank="K")
    assert pw.Exercise("1", pw.next_card(rank="K", at=2), given=king, position=None).check(1 / 17)
    own = pw.Exercise("p", king, position=lambda seed: pw.Game.from_position("4", stock="K 9 2"))
    assert own.check(1 / 3, own.position("Ada")).name == "Ada"
    assert own.check(1 / 3, own.position("Ada"))
    assert "Type your name" in own.check(1 / 3, own.position("")).message
    with pytest.warns(UserWarning, match="Ada: no answer, because .*stock"):
        late = pw.Exercise("late", king, position=24).key("Ada")
    assert late.iloc[0, 0] == "no answer on this deal"
    with pytest.warns(UserWarning, match="Ada: the mistake 'by luck' is right"):
        pw.Exercise("q", king, mistakes={"by luck": pw.next_card(rank="K", at=2)}).key("Ada")


def test_a_badly_made_exercise_is_refused():
    with pytest.raises(TypeError, match="name comes first"):
        pw.Exercise(pw.next_pairs(), "q")
    with pytest.raises(TypeError, match="from the words to the answer"):
        pw.Exercise("q", 1, mistakes={2: "too many"})
    with pytest.raises(ValueError, match="24 cards"):
        pw.Exercise("q", 1, position=25)
    with pytest.raises(TypeError, match="needs a number, but got None"):
        pw.Exercise("q", lambda game: None).key("Ada")
    with pytest.raises(TypeError, match="cannot condition a number"):
        pw.Exercise("q", lambda game: 0.1, given=pw.next_card(color="red")).key("Ada")


def test_the_key_shows_enough_of_a_small_answer_to_pass_its_check():
    tiny = pw.Exercise("p", 4.6712e-7)
    shown = tiny.key("Ada").to_string().split()[-1]
    assert tiny.check(shown, name="Ada") and tiny.check(tiny.key("Ada").iloc[0, 0], name="Ada")


def test_two_exercises_with_no_lab_give_advice_that_can_be_followed():
    first = pw.Exercise("first", pw.next_rank(), position=4)
    second = pw.Exercise("second", pw.next_rank(), position=4)
    game = first.position("Ada")
    said = second.check(pw.expectation(pw.next_rank(), game), game)
    assert not said and "a position of its own, which second.position(name) gives" in said.message
    game = second.position("Ada")
    assert second.check(pw.expectation(pw.next_rank(), game), game)


def test_an_exercise_may_be_about_a_small_game(tmp_path):
    small = pw.Rules(rows=3, ranks=5, suits=2)
    five = pw.next_card(rank=5)
    dealt = pw.Exercise("dealt", five, position=lambda seed: pw.Game(seed, rules=small))
    before = pw.Exercise("before", five, position=lambda seed: small)
    game = dealt.position("Ada")
    right = Fraction(sum(card.rank == 5 for card in game.view.unseen), 4)
    hand_in(tmp_path / "a.ipynb", dealt.check(right, game), before.check(1 / 5, name="Ada"))
    marks = pw.grade(tmp_path, exercises=[dealt, before], feedback=tmp_path / "pages")
    assert marks.loc["Ada", ["score", "status"]].tolist() == [2, "ok"]
    assert "needs a full deck" in pw.check(0, "1a", pw.Game(1, rules=small)).message


CLASS = [f"Student {number}" for number in range(30)]
KINGS = pw.count(rank="K", in_next=5)


def has_a_king(game):
    return any(card.rank == 13 for card in game.view.unseen)


def test_a_deal_that_fails_the_requirement_is_passed_over_everywhere(tmp_path):
    before = pw.Exercise("kings", KINGS, position=4, lab="week3").key(CLASS)["kings"]
    kings = pw.Exercise("kings", KINGS, position=4, lab="week3", require=has_a_king)
    key = pw.answer_key(CLASS, [kings])["kings"]
    assert (before == 0).any() and (key > 0).all()
    assert key[before > 0].equals(before[before > 0])
    name = before.index[before == 0][0]
    game = kings.position(name)
    assert game.seed.startswith(f"{pw.lab_seed('week3', name)}#")
    assert pw.expectation(KINGS, game) == key[name]
    assert kings.check(key[name], game) and not kings.check(0, name=name)
    copy = pw.Exercise("kings", position=4, lab="week3", require=has_a_king)
    hand_in(tmp_path / "a.ipynb", copy.check(key[name], name=name))
    assert pw.grade(tmp_path, exercises=kings).loc[name, ["score", "status"]].tolist() == [1, "ok"]


def test_a_requirement_cannot_choose_a_deal_by_its_stock():
    def next_is_red(game):
        game.draw()
        return game.waste[-1].color == "red"

    exercise = pw.Exercise("red", pw.next_card(color="red"), require=next_is_red)
    games = [exercise.position(name) for name in CLASS]
    assert not any(game.history for game in games)
    assert {next_is_red(game) for game in games} == {True, False}


@pytest.mark.slow
def test_a_requirement_that_cannot_be_met_is_refused():
    with pytest.raises(ValueError, match="none of 2,000 deals"):
        pw.Exercise("q", KINGS, require=lambda game: False).key(CLASS)
    with pytest.raises(TypeError, match="needs position="):
        pw.Exercise("q", KINGS, position=None, require=has_a_king)


def two_sevens(seed):
    """Either 7 wins with the 6, since the stock has another. Drawing first buries it."""
    return pw.Game.from_position("K / 7h 7s", stock="6d 2c", waste="6c", shuffle=seed)


@pytest.mark.parametrize("answer", ["6c 7h", pw.fair_hint, lambda game: game.legal_moves[:2]])
def test_any_move_that_is_as_good_is_right(answer, tmp_path):
    best = pw.Exercise("best", answer, position=two_sevens, mistakes={"that buries it": "draw"})
    assert sorted(best.key("Ada").iloc[0, 0].split(" or ")) == ["6c 7h", "6c 7s"]
    for right in ("7H 6c", "6c 7s", ("7s", "6c"), best.position("Ada").legal_moves[0]):
        assert best.check(right, name="Ada")
    for wrong, said in [
        ("draw", "buries"),
        ("5c 8h", "not a legal"),
        (1, "a move"),
        ("?", "a move"),
    ]:
        assert not (feedback := best.check(wrong, name="Ada")) and said in feedback.message
    copy = pw.Exercise("best", position=two_sevens)
    hand_in(tmp_path / "a.ipynb", copy.check("7s 6c", name="Ada"))
    hand_in(tmp_path / "b.ipynb", copy.check("draw", name="Bo"))
    marks = pw.grade(tmp_path, exercises=best, feedback=tmp_path)
    assert marks["score"].tolist() == [1, 0] and {*marks["status"]} == {"ok"}
    assert "What went wrong: that buries it" in (tmp_path / "Bo.html").read_text(encoding="utf-8")


def test_a_list_of_moves_is_taken_as_it_is():
    only = pw.Exercise("only", ["6c 7h"], position=two_sevens)
    assert only.check("6c 7h", name="Ada") and not only.check("6c 7s", name="Ada")
    assert "give a number" in pw.Exercise("q", 1).check("draw", name="Ada").message


@pytest.mark.slow
def test_no_move_is_marked_wrong_on_a_guess():
    opening = pw.Exercise("q", "draw", position=lambda seed: pw.Game(7, rules="casual"))
    with pytest.warns(UserWarning, match="too large to tell which moves are as good"):
        assert opening.key("Ada").iloc[0, 0] == "no answer on this deal"


def test_the_answer_key_takes_ones_own_exercises_beside_the_labs():
    kings = pw.Exercise("kings", KINGS, position=4, lab="week3")
    assert pw.answer_key("Ada", kings).equals(kings.key("Ada"))
    assert pw.answer_key("Ada", exercises=[kings, "1.1"]).loc["Ada"].to_dict() == {
        "kings": Fraction(1, 4),
        "1a": Fraction(1, 6),
    }


def test_a_deal_that_a_requirement_picked_is_named_in_the_key_and_known_by_its_seed():
    apex = pw.Exercise("apex", pw.next_rank(), require=lambda g: g.view.pyramid[0][0].rank == 13)
    seed, answer = apex.key("Ada", seeds=True).loc["Ada", ["apex seed", "apex"]]
    assert "#" in seed and pw.Game(seed).view == apex.position("Ada").view
    feedback = apex.check(answer, pw.Game(seed))
    assert feedback and feedback.name.lower() == "ada"
