from fractions import Fraction

import pytest

import pyramid_widget as pw


def test_a_common_mistake_is_named_without_the_answer():
    game = pw.Game(7)
    said = pw.check(4 / 52, "1a", game)
    assert repr(said) == "✗ Not yet: that counts cards you can already see."
    assert "exact fraction" in pw.check(0.0833, "1a", game).message
    assert "not a percentage" in pw.check(8.33, "1a", game).message
    assert "Not answered" in pw.check(..., "1a", game).message
    assert "<b>" not in pw.check("<b>", "1a", game)._repr_html_()
    assert "<b>" not in pw.check(1, "1a", name="<b>")._repr_html_()
    assert "sees the stock" in pw.check(1, "6b").message
    for wrong in ("a third", [1], "1e999999999", 10**5000, float("nan"), "1/0"):
        assert "such as 3 / 8" in pw.check(wrong, "1a", game).message


def test_an_answer_that_cannot_be_exact_needs_three_figures():
    assert [bool(pw.check(a, "4d")) for a in (0.0295, "2.95%", 0.03)] == [True, True, False]


@pytest.mark.parametrize(
    ("answer", "right", "advice"),
    [
        (0.26, Fraction(5, 19), "rounded too far. Give the exact fraction"),
        (0.3, Fraction(5, 19), "rounded too far"),
        ("26%", Fraction(5, 19), "rounded too far"),
        (0.66, Fraction(2, 3), "rounded too far"),
        (-0.14, Fraction(-1071, 7600), "rounded too far"),
        (0.37, 0.36603, "rounded too far. Give three figures"),
        (0.28, Fraction(5, 19), "Go through your working"),
        (0.2646, Fraction(5, 19), "if you rounded along the way"),
        (9 / 34, Fraction(5, 19), "Go through your working"),
    ],
)
def test_a_right_answer_rounded_too_far_is_told_so(answer, right, advice):
    said = pw.Exercise("q", right).check(answer, name="Ada")
    assert not said and advice in said.message


def test_a_tolerance_replaces_the_usual_rule():
    near = pw.Exercise("q", Fraction(1, 4), tolerance=0.005)
    ticks = [bool(near.check(x, name="Ada")) for x in (0.2449, 0.245, 0.255, 0.2551)]
    assert ticks == [False, True, True, False]
    assert "to within 0.005" in near.check(0.3, name="Ada").message
    assert not pw.Exercise("q", 0.25012, tolerance=0).check(0.25, name="Ada")
    for bad in (-1, "2", True, float("nan")):
        for option in ("points", "tolerance"):
            with pytest.raises(ValueError, match=f"{option} must be a number from 0 up"):
                pw.Exercise("q", 1, **{option: bad})
