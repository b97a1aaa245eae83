import pickle

import pytest

import pyramid_widget as pw
from pyramid_widget.coach import KINDS, many_reviews
from tests.coach.test_reviews import finish, review

ENDING = "4 / 6 7 / 9 4 9"


def blunder():
    return finish(pw.Game.from_position(ENDING, stock="7 6 9 4"))


@pytest.fixture(scope="module")
def runs():
    return pw.simulate(pw.strategies.greedy, 8, "giza", seed=2, progress=False)


def test_the_totals_are_those_of_the_single_reviews(runs):
    games = [runs.game(i) for i in range(runs.n)] + [blunder()]
    singles, many = [review(game) for game in games], review(games)
    frame, steps = many.to_frame(), [step for each in singles for step in each.steps]
    mistakes = [step for step in steps if step.verdict == "mistake"]
    assert frame.mistakes.sum() == many.by_kind().mistakes.sum() == len(mistakes) > 1
    assert list(frame.luck) == [sum(step.luck for step in each.steps) for each in singles]
    assert list(frame.accuracy.fillna(-1)) == [
        -1 if r.accuracy is None else r.accuracy for r in singles
    ]
    assert many.accuracy == 1 - len(mistakes) / sum(step.real_choice for step in steps)
    assert review(runs).to_frame().iloc[:, 1:].equals(frame.iloc[:-1, 1:])
    assert {step.kind for step in mistakes} <= set(KINDS)
    assert not any(step.kind for step in steps if step.verdict != "mistake")
    assert repr(pickle.loads(pickle.dumps(many))) == repr(many)


def test_forced_moves_and_hopeless_deals_do_not_flatter_accuracy():
    hopeless = finish(pw.Game.from_position("7h / 6c 2h", stock="Jh"))
    assert review(hopeless).accuracy is None
    assert review([blunder(), hopeless]).accuracy == review(blunder()).accuracy < 1
    assert "no accuracy" in repr(review([hopeless]))
    assert "no finished game" in repr(review([]))


def test_the_worst_mistakes_are_positions_to_look_at(runs):
    [worst] = review([blunder(), blunder()]).worst(5)
    assert (worst.move, worst.better, worst.cost, worst.kind) == (
        "6d 7c",
        "draw",
        0.5,
        "spent a partner",
    )
    assert worst.game.view == blunder().views[3] and "<svg" in worst._repr_html_()
    costs = [mistake.cost for mistake in review([blunder(), runs.game(0), runs.game(1)]).worst(9)]
    assert costs == sorted(costs, reverse=True)


def test_the_plot_pools_the_last_games(runs):
    many = review(runs)
    assert many.plot().lines[1].get_ydata()[-1] == many.accuracy == many.trend[1]


def test_a_journal_works_out_each_finished_game_once(runs, tmp_path, monkeypatch):
    for i in range(3):
        runs.game(i).save(tmp_path / f"{i}.json")
    pw.Game(1).save(tmp_path / "unplayed.json")
    first = review(pw.Journal(tmp_path))
    assert first.to_frame().mistakes.sum() == review(runs.head(3)).to_frame().mistakes.sum()
    runs.game(3).save(tmp_path / "3.json")
    asked, figures_of = [], many_reviews.figures_of
    monkeypatch.setattr(many_reviews, "figures_of", lambda g: asked.append(g.seed) or figures_of(g))
    second = review(pw.Journal(tmp_path))
    assert asked == ["2#3"] and second.to_frame().head(3).equals(first.to_frame())
    assert [m.remark for m in review(pw.Journal(tmp_path)).worst()] == [
        m.remark for m in second.worst()
    ]
    (tmp_path / ".notes" / "reviews.note").write_text("{damaged")
    assert repr(review(pw.Journal(tmp_path))) == repr(second)


@pytest.mark.slow
def test_other_processes_give_the_same_figures(runs, monkeypatch):
    here = review(runs).to_frame()
    monkeypatch.setattr(many_reviews, "_FEW_GAMES", 2)
    assert review(runs).to_frame().equals(here)


def test_what_is_not_games_is_refused():
    for wrong in ("casual", [1], 7):
        with pytest.raises(TypeError, match="review needs a Game, a list of games"):
            pw.review(wrong)
    with pytest.raises(ValueError, match=r"up to 2,000 .* runs.head"):
        pw.review(pw.simulate(pw.strategies.greedy, 2001))
