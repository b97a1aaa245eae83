"""Every row of the tables in the folder that PYRAMID_DEALS names."""

from fractions import Fraction

import pytest

import pyramid_widget as pw
from tests.helpers import rules_named, shared_rows


def rules_of(row):
    if "goal" not in row:
        return "microsoft"
    passes = None if row["passes"] == "unlimited" else int(row["passes"])
    return pw.Rules(passes, row["stock_face_up"] == "True", row["overlap"] == "True", row["goal"])


@pytest.mark.parametrize(("table", "size"), [("solved.tsv", 280), ("microsoft.tsv", 1000)])
def test_verdicts_and_shortest_lines(table, size):
    rows = shared_rows(table)
    assert len(rows) == size
    for row in rows:
        for shortest in (False, True):
            game = pw.Game(deal=row["deal"], rules=rules_of(row))
            solution = pw.solve(game, shortest)
            assert solution.winnable is (row["shortest"] != "0"), row
            game.play(solution.moves)
            assert (game.status == "won") is solution.winnable, row
        assert len(solution.moves) == int(row["shortest"]), row


def family_game(row):
    game = pw.Game(deal=row["deal"], rules=rules_named(row["rules"]))
    game.play(row["moves"] or [])
    return game


def test_the_family():
    rows = shared_rows("family.tsv")
    assert len(rows) == 302
    for row in rows:
        for shortest in (False, True):
            game = family_game(row)
            solution = pw.solve(game, shortest)
            assert solution.winnable is (row["shortest"] != "0"), row
            game.play(solution.moves)
            assert (game.status == "won") is solution.winnable, row
        assert len(solution.moves) == int(row["shortest"]), row


def test_best_scores():
    for row in shared_rows("family.tsv"):
        game = family_game(row)
        best = pw.best_score(game)
        game.play(best.moves)
        assert best.score == game.score == int(row["best_score"]), row


def test_egypt_openings():
    rows = shared_rows("egypt.tsv")
    assert len(rows) == 100
    for row in rows:
        game = pw.Game(deal=row["deal"], rules="egypt")
        solution = pw.solve(game)
        assert solution.winnable is (row["winnable"] == "1"), row
        game.play(solution.moves)
        assert (game.status == "won") is solution.winnable, row


def test_best_chances():
    rows = shared_rows("endgames.tsv")
    assert len(rows) == 20
    for row in rows:
        game = pw.Game(deal=row["deal"])
        game.play(row["moves"])
        assert pw.best_chance(game).exact == Fraction(row["best_chance"]), row
