import io
from itertools import combinations, pairwise

import pytest

import pyramid_widget as pw
from pyramid_widget.coach.strategies import greedy
from pyramid_widget.common import plotting as canvas

pytestmark = pytest.mark.filterwarnings("error:Glyph")
NOT_MATHS = r"$\nope{$"


@pytest.fixture(scope="module")
def runs():
    return pw.simulate(greedy, 50, "casual", seed=1)


def drawn(ax):
    ax.figure.savefig(io.BytesIO(), dpi=40)
    return ax


def names(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def test_distributions_on_one_axes_stand_side_by_side():
    variables = [pw.count(rank="K", in_next=2), pw.count(color="red", in_next=5)]
    tables = [pw.distribution(variable) for variable in variables]
    ax = tables[1].plot(ax=tables[0].plot())
    for bars, table in zip(ax.containers, tables, strict=True):
        heights = {round(bar.get_center()[0]): bar.get_height() for bar in bars}
        assert heights == {x: float(p) for x, p in table.table.items()}
    assert len({bar.get_facecolor() for bar in ax.patches}) == 2
    for a, b in combinations(ax.patches, 2):
        assert abs(a.get_x() - b.get_x()) >= a.get_width() - 1e-9
    assert [text.get_text() for text in ax.get_legend().get_texts()] == list(map(str, variables))
    ax.clear()
    assert len(tables[0].plot(ax=ax).patches) == 3


def test_runs_on_one_axes_are_told_apart(runs):
    other = pw.simulate(pw.strategies.random, 50, "casual", seed=1)
    assert len({line.get_color() for line in other.plot(ax=runs.plot()).lines}) == 2
    ax = other.plot_cards_left(ax=runs.plot_cards_left())
    assert [bars[0].get_height() for bars in ax.containers] == [runs.wins, other.wins]
    assert len({bar.get_facecolor() for bar in ax.patches}) == 2


@pytest.mark.parametrize("name", [NOT_MATHS, "李小龙 김민준 🂡"])
@pytest.mark.slow
def test_any_name_can_be_drawn(name):
    def test(card):
        return card.rank > 6

    test.__name__ = name
    table = pw.distribution(pw.count(test, in_next=2))
    drawn(table.plot(ax=drawn(table.plot())))
    result = pw.tournament({name: greedy}, 20, seed=1)
    drawn(result.runs[name].plot())
    drawn(result.runs[name].plot_cards_left())
    assert name != NOT_MATHS or names(drawn(result.plot())) == [name]


def test_a_name_is_given_by_its_codes_where_no_font_has_it(runs, monkeypatch):
    monkeypatch.setattr(canvas, "_family_with", lambda character: None)
    ax = drawn(pw.plot_intervals({"李 Zoë": runs}))
    assert names(ax) == ["[U+674E] Zoë"]


@pytest.mark.parametrize("size", [45, 200])
@pytest.mark.slow
def test_a_large_class_is_named_without_overlap(runs, size):
    students = [f"Student {i}" for i in range(size)]
    ax = pw.plot_intervals(dict.fromkeys(students, runs))
    ax.figure.draw_without_rendering()
    assert names(ax) == students
    boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
    assert all(upper.y0 >= lower.y1 for upper, lower in pairwise(boxes))
