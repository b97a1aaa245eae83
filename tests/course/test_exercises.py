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
