import hashlib
import random

import numpy as np
import pytest
from scipy import stats

import pyramid_widget as pw
from pyramid_widget.common.seeds import GAMMA, MASK, first_state, mix, shuffled
from pyramid_widget.game.cards import DECK

SEVEN = (
    "9c Jc Kc Ad 5h 6d Qc 2d 9h 6h 5d 7c Th Jh 3s As 4s 7d 4d Tc Qh 4h 5s Kh 6c 2s 7h Td "
    "6s 9d 8s Ac Qd 3c 2h 8c 8d 2c Ts Qs 7s 3h 9s Ah 3d 5c 8h Kd 4c Jd Ks Js"
)


def test_seeds_give_the_same_deals_for_ever():
    assert str(pw.Game(7).deal) == SEVEN
    seeds = [*range(-5, 1000), 2**64, 10**30, "", "lab1/ada", "José", "7#0", "7#1#2", "#", "a#01"]
    text = "\n".join(str(pw.Game(seed).deal) for seed in seeds)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "85560ef769eea373"


def test_the_generator_is_splitmix64():
    outputs = [mix(1234567 + k * GAMMA & MASK) for k in (1, 2)]
    assert outputs == [6457827717110365317, 3203168211198807973]


@pytest.mark.parametrize("seed", ["7", np.int64(7), np.uint8(7)])
def test_one_integer_however_it_is_held(seed):
    game = pw.Game(seed)
    assert (str(game.deal), game.seed, type(game.seed)) == (SEVEN, 7, int)


def test_accents_are_one_seed_however_they_are_composed():
    assert pw.Game("Jose\u0301").deal == pw.Game("Jos\u00e9").deal != pw.Game("Jose").deal


@pytest.mark.parametrize("name", ["{}", "1#{}"])
@pytest.mark.slow
def test_consecutive_seeds_give_uniform_unrelated_deals(name):
    deals = np.array([shuffled(range(52), first_state(name.format(i))) for i in range(20_000)])
    by_place = np.array([np.bincount(column, minlength=52) for column in deals.T])
    assert stats.chi2_contingency(by_place).pvalue > 0.001
    for place in (0, 27, 51):
        following = np.zeros((13, 13))
        np.add.at(following, (deals[:-1, place] // 4, deals[1:, place] // 4), 1)
        assert stats.chi2_contingency(following).pvalue > 0.001
    assert (deals[:-1] == deals[1:]).sum(axis=1).mean() == pytest.approx(1, abs=0.03)


def test_global_random_state_is_neither_read_nor_changed():
    fresh = []
    for _ in range(2):
        random.seed(1)
        before = random.getstate()
        fresh.append(pw.Game())
        assert random.getstate() == before
    assert fresh[0].deal != fresh[1].deal
    assert pw.Game(fresh[0].seed).deal == fresh[0].deal
    assert sorted(fresh[0].deal) == sorted(DECK)
