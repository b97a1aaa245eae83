"""What each panel shows agrees with its source."""

import threading
from fractions import Fraction
from itertools import combinations, count, permutations

import pytest

import pyramid_widget as pw
from pyramid_widget.coach import chance_in_words
from pyramid_widget.game import PRESETS, sizes
from pyramid_widget.game.names import deal_name, read_deal_name, title
from pyramid_widget.odds import headline
from tests.widget.browser import Browser, eventually


def as_move(described):
    return pw.Move(" ".join([described["kind"], *described["cards"]]).removeprefix("remove "))


def played_out(seed, rules):
    game = pw.Game(seed, rules=rules)
    while game.legal_moves:
        game.play(pw.strategies.greedy(game.view))
    return game


def reviewed(game):
    browser = Browser(pw.PyramidWidget(game))
    browser.do("review")
    eventually(lambda: browser.table["show"])
    return browser


@pytest.mark.parametrize("rules", ["egypt", "giza", pw.Rules(rows=3)])
def test_the_hint_the_chance_and_the_moves_are_the_judges_and_count_as_help(rules):
    browser = Browser(pw.PyramidWidget(7, rules=rules, show_odds=True))
    game = browser.board.game
    game.play(game.legal_moves[-1])
    assert not game.assisted
    browser.board.show_move_chances = True
    assert game.assisted
    eventually(lambda: browser.table["odds"]["chances"]["moves"])
    chances, ranked = browser.table["odds"]["chances"], pw.rank_moves(game).to_frame()
    assert [as_move(move) for move, _ in chances["moves"]] == list(ranked.move)
    assert chances["figure"] == chance_in_words(game.view)
    browser.do("hint")
    assert as_move(browser.table["hint"]) == ranked.move[0]
    assert browser.table["named"] == list(pw.fair_hint(game).cards)


def winnable_shuffles(game):
    """The orders of a small game's stock that can be won, by trying each."""
    cut = game.rules.size.places
    deals = [
        pw.Game(deal=game.deal[:cut] + stock, rules=game.rules)
        for stock in permutations(game.deal[cut:])
    ]
    return [deal.deal[cut:] for deal in deals if pw.solve(deal).winnable]


def test_a_picked_deals_odds_pins_forecast_and_record_count_the_shuffles_that_can_be_won():
    for seed in count():
        game = pw.winnable_game(pw.Rules(rows=3, suits=2), seed)
        orders, wanted = winnable_shuffles(game), {5 - card.rank for card in game.exposed}
        true = Fraction(sum(order[0].rank in wanted for order in orders), len(orders))
        fair = Fraction(pw.probability(pw.next_pairs(), game))
        if true != fair:
            break
    browser = Browser(board := pw.PyramidWidget(game, show_odds=True))
    board.pin(pw.next_pairs())
    both = f"{headline(true, True)}\nfair shuffle: {headline(fair, True)}"
    eventually(lambda: browser.table["odds"]["rows"][0][1] == both)
    assert (browser.table["odds"]["pins"][0][1], game.assisted) == (both, False)
    board.ask(pw.next_pairs())
    browser.do("predict", chance=0.5)
    assert f"winnable deal: {headline(true, True)}. On a fair" in browser.table["forecast"]["news"]
    browser.do("stock")
    board.ask(None)
    assert list(board.predictions.table.loc[0, ["exact", "fair_shuffle"]]) == [
        float(true),
        float(fair),
    ]
    eventually(lambda: browser.table["odds"]["record"])
    assert browser.table["odds"]["record"][0][1] == pytest.approx(true)


def test_figures_about_cards_already_seen_are_labelled_as_for_a_reshuffle():
    browser = Browser(board := pw.PyramidWidget(7, show_odds=True))
    board.pin(pw.next_pairs())
    assert browser.table["odds"]["pins"][0][1] == "13/24 ≈ 54.2%"
    browser.do("stock")
    browser.do("undo")
    odds = browser.table["odds"]
    assert odds["rows"][0][1] == odds["pins"][0][1] == "if reshuffled: 13/24 ≈ 54.2%"


@pytest.mark.parametrize("event", [pw.can_be_won(), pw.wins(pw.strategies.greedy)])
def test_a_pinned_chance_to_win_is_help(event):
    board = pw.PyramidWidget(3, rules=pw.Rules(rows=3, suits=2))
    board.pin(event)
    assert board.game.assisted


def test_showing_chances_gathers_no_threads():
    before = threading.active_count()
    browser = Browser(pw.PyramidWidget(7, rules="casual", show_odds=True, show_chance=True))
    for _ in range(24):
        browser.do("stock")
    assert threading.active_count() <= before + 2
    browser.board.close()


@pytest.mark.slow
def test_a_review_opens_at_the_move_that_it_names_and_warns_of_a_hopeless_retry():
    game = played_out(2, "egypt")
    browser, review = reviewed(game), pw.review(game, progress=False)
    at, judgement = browser.table["show"]["at"], browser.table["review"]["judgement"]
    assert f"ove {at + 1}" in judgement["summary"] and judgement["warning"] is None
    assert at in [mark[0] for mark in judgement["marks"]]
    for action in ("hint", "solver-hint", "could-win", "close"):
        browser.do(action)
        assert browser.table["review"]["judgement"], action
    browser.do("step", to=review.lost_after)
    assert "cannot win" in browser.table["review"]["judgement"]["warning"]
    assert "No win is left" in browser.do("retry")
    assert pw.solve(game).winnable is False


def test_a_small_game_is_never_told_of_kings_or_thirteen():
    browser = Browser(pw.PyramidWidget(3, rules=pw.Rules(rows=3, store=True), show_odds=True))
    game, said = browser.board.game, []
    while game.legal_moves:
        said += [browser.do("hint"), browser.do("solver-hint"), browser.table["odds"]]
        wrong = [(a, b) for a, b in combinations(game.exposed, 2) if a.rank + b.rank != 5]
        said += [browser.do("drop", cards=list(pair)) for pair in wrong]
        game.play(game.legal_moves[:1])
    said += [browser.table["help"], browser.table["opening"], reviewed(game).table["review"]]
    assert "not 5" in str(said) and "Fair hint" in str(said)
    assert not {"king", "kings", "13"} & {word.strip(".,'\"") for word in str(said).split()}


def test_pins_are_told_apart_and_unpinned_as_they_are_shown():
    browser = Browser(board := pw.PyramidWidget(7, show_odds=True))

    def labels():
        return [label for label, _ in browser.table["odds"]["pins"]]

    for _ in range(2):
        board.pin(pw.next_card(where=lambda card: card.rank > 10))
        board.pin(pw.next_card(where=lambda card: card.rank < 3))
        board.pin(pw.count(rank=8, in_next=5) >= 1)
        board.pin(pw.next_card(rank="K"), "Royal")
    assert len(set(labels())) == len(labels()) == 4
    for which in ("royal", pw.count(rank=8, in_next=5) >= 1, labels()[1]):
        board.unpin(which)
    with pytest.warns(UserWarning, match="is not pinned: the pins are"):
        board.unpin("Royal")
    (pin,) = browser.table["odds"]["pins"]
    assert pin[1].startswith(str(pw.probability(pw.next_card(rank=[11, 12, 13]), board.game)))


def test_every_deals_name_reads_back():
    every = [pw.Rules(None, overlap=True, stock="threes"), pw.Rules(7, True, goal="deck")]
    every += [*PRESETS.values(), *(pw.Rules(2, store=True, **size._asdict()) for size in sizes())]
    for rules in every:
        assert "=" not in title(rules)
        for seed in (7, "603997#144", "seed 3", "a #1", '"x"', "Ada, with tea"):
            for picked in (False, True):
                assert read_deal_name(deal_name(rules, seed, picked)) == (rules, str(seed), picked)


CASUAL = pw.Game("7#1", rules="casual")


@pytest.mark.parametrize(
    "typed",
    [
        *("seed 7#1", "7 #1", " CASUAL seed 7#1 ", '"Casual, seed 7#1"', "“Casual, seed 7#1.”"),
        *("**Casual, seed 7#1**.", str(CASUAL.deal), f"Try this: {CASUAL.to_code()}"),
    ],
)
def test_new_says_what_it_understood_and_deals_that(typed):
    browser = Browser(pw.PyramidWidget(1, rules="casual"))
    browser.do("read-form", rules=browser.table["rules"], seed=typed)
    assert browser.table["new"]["reading"]["words"].startswith("This deals Casual, ")
    assert browser.board.game.seed == 1
    browser.do("new", seed=typed)
    assert (browser.board.game.deal, browser.board.game.rules) == (CASUAL.deal, CASUAL.rules)


@pytest.mark.parametrize(
    "typed",
    [
        *("Try Casual, seed 7", "Casual 7", "Casaul, seed 7", "egypt", "603,997", "two words"),
        *("CASUAL seed 7 Left 28 Pass 1 of 3 Score 0 Time 0:00", "SMALL CLASSIC seed 7"),
        *("Custom seed 7", "Casual with tea, seed 7", "Casual, seed", str(CASUAL.deal)[3:]),
        *(CASUAL.to_code()[:15], CASUAL.to_code()[:-9], CASUAL.to_code()[12:]),
    ],
)
def test_new_refuses_other_text(typed):
    browser = Browser(pw.PyramidWidget(1))
    browser.do("new", seed=typed)
    assert browser.board.game.seed == 1 and browser.table["new"]["reading"]["refused"]


def test_a_copied_name_keeps_that_its_deal_was_picked():
    name = Browser(pw.PyramidWidget(pw.winnable_game(seed=7))).table["options"]
    friend = Browser(pw.PyramidWidget(1))
    friend.do("new", seed=name)
    assert friend.board.game.to_code() == pw.winnable_game(seed=7).to_code()


def test_todays_deal_says_that_it_ignores_the_difficulty():
    browser = Browser(pw.PyramidWidget(1, winnable_only=True, difficulty="hard"))
    assert "ignores the difficulty" in browser.do("new", today=True)


def test_a_replay_from_an_observer_shows_the_players_move_and_then_each_of_its_own():
    browser = Browser(board := pw.PyramidWidget(7))
    board.observe(lambda _: board.replay("draw, draw", delay=0), "score")
    browser.click("Kh")
    tables = [state["_table"] for state in browser.sent]
    assert [table["played"] for table in tables][:3] == [1, 2, 3]
    assert tables[0]["acks"] == {"a": 1}, "or the page would say that it is waiting"
