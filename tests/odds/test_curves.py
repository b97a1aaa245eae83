from math import exp, factorial

import numpy as np
import pytest

import pyramid_widget as pw

KINGS = pw.distribution(pw.count(rank="K", in_next=13))


def test_the_poisson_curve_has_the_same_mean():
    (line,) = KINGS.plot(poisson=True).lines
    assert line.get_label() == "Poisson, with mean 1"
    assert [*line.get_ydata()] == pytest.approx([exp(-1) / factorial(k) for k in range(5)])


@pytest.mark.parametrize("scale", [1, 3, 0.5])
def test_the_normal_curve_is_read_against_the_bars(scale):
    reds = pw.distribution(scale * pw.count(color="red", in_next=20))
    xs, ys = reds.plot(normal=True).lines[0].get_data()
    for x, chance in reds.table.items():
        assert np.interp(float(x), xs, ys) == pytest.approx(chance, abs=0.003)


def test_chebyshevs_lines_give_the_bound_and_the_exact_chance():
    (line,) = KINGS.plot(chebyshev=True).lines
    assert line.get_xdata()[-1] == pytest.approx(1 + 2 * KINGS.std)
    far = f"{KINGS[3] + KINGS[4]:.2%}"
    assert line.get_label() == f"2 standard deviations out or more: {far}; Chebyshev's bound: 25%"


def test_curves_stay_when_another_distribution_joins_them():
    ax = KINGS.plot(poisson=True, normal=True)
    pw.distribution(pw.count(rank="K", in_next=5)).plot(ax=ax)
    assert (len(ax.lines), len(ax.get_legend().get_texts())) == (2, 4)


def test_a_curve_that_does_not_apply_is_refused():
    with pytest.raises(ValueError, match="only a count"):
        pw.distribution(pw.next_rank() / 2).plot(poisson=True)
    with pytest.raises(ValueError, match="only one value"):
        pw.distribution(pw.count(rank="K"), pw.Game(1)).plot(normal=True)
    with pytest.raises(ValueError, match="number of standard deviations"):
        KINGS.plot(chebyshev=-1)
