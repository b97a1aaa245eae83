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
