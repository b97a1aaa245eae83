import hashlib
import itertools
import pickle
import random
from collections import Counter
from math import comb
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import pyramid_widget as pw
from pyramid_widget.coach.strategies import greedy
from pyramid_widget.simulation import play_out
from pyramid_widget.simulation.deals import orders_of
from tests.helpers import FAMILY_RULES
from tests.simulation.test_pool import resave

NEW = pw.riffle(0)()
DEALS = [pw.Game(seed).deal for seed in range(12)]


def careless(seed):
    return random.sample(NEW, 52)


WAYS = {
    "uniform": {"n": 12, "seed": "=a"},
    "riffled": {"n": 12, "seed": 1, "shuffle": pw.riffle(2)},
    "own": {"n": 12, "shuffle": careless},
    "given": {"deals": DEALS},
}


def eulerian(n):
    """How many orders of ``n`` cards have 1, 2, … rising sequences."""
    row = [1]
    for size in range(2, n + 1):
        padded = [0, *row, 0]
        row = [(k + 1) * padded[k + 1] + (size - k) * padded[k] for k in range(size)]
    return row


@pytest.mark.parametrize("times", [1, 3, 4, 7])
@pytest.mark.slow
def test_rising_sequences_follow_bayer_and_diaconis(times):
    n, packets = 20_000, 2**times
    cards = orders_of(pw.simulate(greedy, n, seed=1, shuffle=pw.riffle(times)).deals)
    places = cards.argsort(axis=1)[:, [card.number for card in NEW]]
    seen = Counter((1 + (np.diff(places) < 0).sum(axis=1)).tolist())
    expected = {
        r: n * orders * comb(52 + packets - r, 52) / packets**52
        for r, orders in enumerate(eulerian(52), 1)
    }
    assert sum(expected.values()) == pytest.approx(n)
    assert max(seen) <= packets
    for r, count in expected.items():
        assert stats.binomtest(seen[r], n, min(count / n, 1)).pvalue > 1e-4


def test_a_riffle_is_the_same_for_ever_and_in_bulk():
    assert " ".join(NEW[11:15]) == "Qc Kc Ad 2d"
    assert " ".join(pw.riffle(3)(7)[:8]) == "5s Td Qh 4d 6s 7s Kh Jd"
    deals = pw.simulate(greedy, 5003, seed="lab", shuffle=pw.riffle(3)).deals
    for i in (0, 1, 5002):
        assert orders_of(deals)[i].tolist() == [card.number for card in pw.riffle(3)(f"lab#{i}")]


def test_one_riffle_makes_greedy_look_good():
    runs = pw.simulate(greedy, 20_000, "casual", 1, shuffle=pw.riffle(1))
    assert 0.69 < runs.win_rate < 0.73
    for text in (repr(runs), runs.plot().get_title(), repr(pw.compare(runs, runs))):
        assert "riffle(1)" in text


@pytest.mark.parametrize("rules", ["casual", "egypt"])
@pytest.mark.parametrize("way", WAYS)
def test_every_row_reopens_and_survives_a_file(way, rules, tmp_path):
    runs = pw.simulate(greedy, rules=rules, **WAYS[way])
    frame = runs.to_frame()
    for _, row in frame.iterrows():
        game = pw.Game(row.get("seed"), deal=row.get("deal"), rules=runs.rules)
        play_out(greedy, game)
        assert (len(game.history), game.score) == (row.moves, row.score)
    runs.save(path := tmp_path / "ada.csv")
    version = 1 if (way, rules) == ("uniform", "casual") else 2
    assert path.read_text("utf-8").count(f"pyramid-results-v{version}") == 12
    resave(path, lambda rows: sorted(rows, key=lambda row: row["check"]), ";", "cp1252")
    pooled = pw.pool(path)
    assert ("not the uniform" in repr(pooled)) == (way != "uniform")
    for copy in (pooled.runs["ada"], pickle.loads(pickle.dumps(runs))):
        assert copy.to_frame().equals(frame)
        assert (repr(copy), copy.deals) == (repr(runs), runs.deals)


@pytest.mark.parametrize("way", WAYS)
def test_all_sides_meet_the_same_deals(way):
    players = {"kernel": greedy, "python": lambda view: greedy(view), "solver": pw.winnability}
    ranking = pw.tournament(players, rules="casual", **WAYS[way])
    kernel, python, solver = map(ranking.runs.get, players)
    assert kernel.to_frame().equals(python.to_frame())
    games = [pw.Game(deal=deal, rules="casual") for deal in solver.deals]
    assert solver.outcomes.tolist() == [pw.solve(game).winnable for game in games]
    again = pw.compare(solver, greedy, n=9, n_jobs=2)
    assert again.second.to_frame().equals(kernel.head(9).to_frame())
    assert again.differing.columns[0] == kernel.to_frame().columns[0]
    with pytest.raises(ValueError, match="same deals"):
        pw.compare(kernel, pw.simulate(greedy, 12, "casual", kernel.seed, shuffle=pw.riffle(9)))


def test_deals_come_in_any_form():
    forms = [0, pw.Game(1), str(DEALS[2]), list(DEALS[3]), np.int64(4), "7#5"]
    runs = pw.simulate(greedy, deals=iter(forms))
    assert list(runs.deals) == [*DEALS[:5], pw.Game("7#5").deal]
    assert pw.winnability(deals=runs.to_frame().deal).deals == runs.deals
    assert pw.simulate(greedy, 2, deals=itertools.count()).deals[:] == DEALS[:2]


def test_shuffles_do_not_pool_together_nor_do_shared_deals(tmp_path):
    for seed, shuffle in enumerate([None, None, pw.riffle(3)]):
        pw.simulate(greedy, 5, seed=seed, shuffle=shuffle).save(tmp_path / f"{seed}.csv")
    with pytest.raises(pw.InvalidSaveError, match=r"shuffles are mixed.*riffle\(3\) in 2.csv"):
        pw.pool(tmp_path)
    with pytest.warns(UserWarning, match=r"2.csv has the shuffle riffle\(3\)"):
        assert pw.pool(tmp_path, skip_bad=True).n == 10
    for name, deals in enumerate([DEALS[:4], DEALS[4:8], DEALS[7:]]):
        pw.simulate(greedy, deals=deals).save(tmp_path / f"{name}.csv")
    with pytest.raises(pw.InvalidSaveError, match=r"1\.csv and 2\.csv .* share some deals"):
        pw.pool(tmp_path)
    assert pw.pool([tmp_path / "0.csv", tmp_path / "1.csv"]).n == 8


@pytest.mark.parametrize(
    "change", [{"shuffle": "uniform"}, {"shuffle": ""}, {"deal": str(DEALS[0])}]
)
def test_an_edited_shuffle_or_deal_is_noticed(change, tmp_path):
    pw.simulate(greedy, **WAYS["riffled"]).save(tmp_path / "ada.csv")
    resave(tmp_path / "ada.csv", lambda rows: [row | change for row in rows])
    with pytest.raises(pw.InvalidSaveError, match=r"line 2: .*its shuffle"):
        pw.pool(tmp_path)


def test_version_2_always_opens():
    runs = pw.pool(Path(__file__).with_name("results-version-2.csv")).runs
    assert (runs["ada"].shuffle, runs["ada"].rules) == ("given deals", pw.Game(rules="egypt").rules)
    assert list(runs["ada"].deals) == DEALS[:3]
    assert (runs["ada"].wins, runs["ada"].to_frame().score.tolist()[1:]) == (1, [1265, 245])


@pytest.mark.parametrize("rules", [*FAMILY_RULES[::7], pw.Rules(10**12)], ids=str)
def test_files_hold_every_set_of_rules(rules, tmp_path):
    runs = pw.simulate(greedy, 3, rules, 1)
    runs.save(tmp_path / "ada.csv")
    again = pw.pool(tmp_path).runs["ada"]
    assert again.rules == rules
    assert again.to_frame().equals(runs.to_frame())
    assert runs.to_frame().moves.max() > (10**12 if rules.passes == 10**12 else 0)


def test_a_failure_on_a_riffled_deck_can_be_repeated():
    def fussy(view):
        return "redeal" if view.turned else "draw"

    with pytest.raises(pw.StrategyError) as caught:
        pw.simulate(fussy, seed=1, shuffle=pw.riffle(1))
    exec(str(caught.value).splitlines()[-1].strip(), names := {"pw": pw})
    assert names["game"].deal == pw.riffle(1)("1#0")
    assert names["game"].view == caught.value.view


def test_storing_is_not_cycling():
    def slow(view):
        kind = "store" if view.pass_number == 80 else "remove" if view.pass_number > 160 else ""
        return next((move for move in view.legal_moves if move.kind == kind), view.legal_moves[-1])

    game = pw.Game.from_position("K / 2 3", stock="J T", rules=pw.Rules(None, store=True))
    play_out(slow, game)
    assert game.status == "won"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"deals": []}, "empty"),
        ({"deals": DEALS[0]}, "put it in brackets"),
        ({"deals": str(DEALS[0])}, "in brackets"),
        ({"deals": [DEALS[0], DEALS[1][1:]]}, r"deals\[1\]: "),
        ({"deals": [pw.Game.from_position("K")]}, "a position"),
        ({"deals": range(10**9)}, "at most 1,000,000"),
        ({"deals": DEALS, "n": 13}, "only 12 deals"),
        ({"deals": DEALS, "seed": 1}, "deals or a seed"),
        ({"deals": DEALS, "shuffle": pw.riffle(1)}, "deals or a shuffle"),
        ({"shuffle": 3}, r"pw.riffle\(3\)"),
        ({"shuffle": pw.riffle}, r"pw.riffle\(3\)"),
        ({"shuffle": lambda seed: None}, "what the shuffle returned for deal 0"),
    ],
)
def test_mistakes_get_advice(arguments, reason):
    with pytest.raises((ValueError, TypeError), match=reason):
        pw.simulate(greedy, **arguments)


@pytest.mark.parametrize("times", [-1, 2.5, "3", 10**9])
def test_a_riffle_needs_a_sensible_count(times):
    with pytest.raises(ValueError, match="riffles"):
        pw.riffle(times)


def test_a_riffle_is_as_the_manual_specifies():
    state = int.from_bytes(hashlib.sha256(b"7").digest()[:8], "big")
    cards = [rank + suit for suit in "cdhs" for rank in "A23456789TJQK"]
    for _ in range(3):
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        coins = [(z ^ z >> 31) >> place & 1 for place in range(52)]
        packets = cards[: coins.count(0)], cards[coins.count(0) :]
        cards = [packets[coin].pop(0) for coin in coins]
    assert cards == list(pw.riffle(3)(7))
