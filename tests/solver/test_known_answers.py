"""Tables of known answers, from searches that share no code with the solver.

The folder ``deals`` holds a sample of each of our own. The whole tables are checked as well if
``PYRAMID_DEALS`` names their folder. A deal is the pyramid from its apex and then the stock from
its top, and ``shortest`` is the length of a shortest win, or 0 if there is none.
"""

import csv
from fractions import Fraction
from pathlib import Path

import pytest

import pyramid_widget as pw
from tests.helpers import rules_named, shared_rows


def sample_rows(name):
    with open(Path(__file__).with_name("deals") / name, encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.fixture(params=[sample_rows, pytest.param(shared_rows, marks=pytest.mark.slow)])
def table(request):
    def rows(name):
        found = request.param(name)
        assert found
        return found

    return rows


def rules_of(row):
    if "rules" in row or "goal" not in row:
        return rules_named(row.get("rules", "microsoft"))
    passes = None if row["passes"] == "unlimited" else int(row["passes"])
    options = passes, row["stock_face_up"] == "True", row.get("overlap") == "True", row["goal"]
    return pw.Rules(*options, **size_of(row))


def size_of(row):
    return {name: int(row[name]) for name in ("rows", "ranks", "suits") if name in row}


def game_of(row, rules=None):
    game = pw.Game(deal=row["deal"], rules=rules or rules_of(row))
    game.play(row.get("moves") or [])
    return game


def solved(game, winnable, shortest=False):
    solution = pw.solve(game, shortest)
    game.play(solution.moves)
    assert solution.winnable is (game.status == "won") is winnable, game.to_code()
    return solution


def check_shortest_lines(rows):
    for row in rows:
        winnable = row["shortest"] != "0"
        solved(game_of(row), winnable)
        assert len(solved(game_of(row), winnable, True).moves) == int(row["shortest"]), row


@pytest.mark.parametrize("name", ["solved.tsv", "family.tsv"])
@pytest.mark.slow
def test_verdicts_and_shortest_lines(table, name):
    check_shortest_lines(table(name))


@pytest.mark.slow
def test_another_solvers_shortest_lines():
    rows = shared_rows("microsoft.tsv")
    assert len(rows) == 1000
    check_shortest_lines(rows)


@pytest.mark.slow
def test_best_scores(table):
    for row in table("family.tsv"):
        game = game_of(row)
        best = pw.best_score(game)
        game.play(best.moves)
        assert best.score == game.score == int(row["best_score"]), row


def test_egypt_openings(table):
    for row in table("egypt.tsv"):
        solved(game_of(row, "egypt"), row["winnable"] == "1")


def test_best_chances(table):
    for row in table("endgames.tsv"):
        assert pw.best_chance(game_of(row, "classic")).exact == Fraction(row["best_chance"]), row


@pytest.mark.slow
def test_small_games(table):
    for row in table("small.tsv"):
        game, chance = game_of(row), Fraction(row["best_fair"])
        assert pw.best_chance(game).exact == chance, row
        best = pw.rank_moves(game)[0]
        assert best.chance == float(chance) if best.exact else game.rules.size.cards > 20, row
        solved(game, row["winnable"] == "True")


@pytest.mark.slow
def test_small_games_before_the_deal():
    for row in sample_rows("small-rates.tsv"):
        rules = pw.Rules(**size_of(row))
        assert pw.best_chance(rules, progress=False).exact == Fraction(row["best_fair"])
        assert Fraction(row["can_be_won"]) in pw.winnability(4000, rules, seed=1).interval
