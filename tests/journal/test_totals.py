"""Whatever a person does on the board, a deal counts once, and practice cannot harm the record."""

import tempfile
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from hypothesis import Phase, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import pyramid_widget as pw
from pyramid_widget.game import deal_name, whole_line
from pyramid_widget.journal import recorder
from tests.widget.browser import Browser, eventually

#: Games of a few moves, so that many are finished.
RULES = pw.Rules(rows=2, suits=2)
SEEDS = st.integers(0, 6)


@dataclass
class Deal:
    ended: bool = False
    left: bool = False
    won: bool = False
    won_unassisted: bool = False


class Player(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.browser = Browser(pw.PyramidWidget(0, rules=RULES, journal=self.folder.name))
        #: The model: the deals in the order of their first move, and those that had help.
        self.deals, self.helped = {}, set()

    @property
    def game(self):
        return self.browser.board.game

    def counted(self):
        deals = list(self.deals.items())
        if deals and not (deals[-1][1].ended or deals[-1][1].left):
            deals.pop()
        return dict(deals)

    def record(self):
        (record,) = self.browser.games()["records"] or [{}]
        return record

    @contextmanager
    def acting_on(self, deal):
        """The property: on a deal that is counted, nothing changes Played or lowers a total."""
        was_counted, before = deal in self.counted(), self.record()
        yield
        after = self.record()
        if was_counted:
            assert after["played"] == before["played"]
            for name in ("won", "unassisted", "streak", "score"):
                assert (after[name] or 0) >= (before[name] or 0), name
            assert before["seconds"] is None or after["seconds"] <= before["seconds"]

    def by_hand(self, move):
        game = self.game
        if whole_line(game)[len(game.history) :][:1] not in ((), (move,)):
            self.helped.add(game.deal)
        with self.acting_on(game.deal):
            self.browser.click(*move.cards) if move.cards else self.browser.do("stock")
            assert game.history[-1] == move
            deal = self.deals.setdefault(game.deal, Deal())
            if game.status != "playing":
                fair = not deal.ended and game.deal not in self.helped
                deal.won_unassisted |= fair and game.status == "won"
                deal.won |= game.status == "won"
                deal.ended = True

    @rule(choices=st.lists(st.integers(0, 2), min_size=1, max_size=5))
    def play(self, choices):
        for choice in choices:
            if legal := self.game.legal_moves:
                self.by_hand(legal[choice % len(legal)])

    @rule(action=st.sampled_from(["undo", "redo", "restart", "hint", "solver-hint"]))
    def press(self, action):
        if "hint" in action or (action != "redo" and self.game.history):
            self.helped.add(self.game.deal)
        with self.acting_on(self.game.deal):
            self.browser.do(action)

    @precondition(lambda self: self.game.history)
    @rule()
    def undo_and_make_the_same_move(self):
        move, tries = self.game.history[-1], len(self.browser.games()["games"])
        self.press("undo")
        self.by_hand(move)
        assert len(self.browser.games()["games"]) == tries

    @rule(to=st.integers(0, 4))
    def look_back(self, to):
        with self.acting_on(self.game.deal):
            self.browser.do("step", to=to)

    @precondition(lambda self: self.game.status != "playing")
    @rule(at=st.integers(0, 3))
    def review_and_try_again(self, at):
        with self.acting_on(self.game.deal):
            self.browser.do("review")
            eventually(lambda: self.browser.table["show"])
            self.browser.do("step", to=at)
            self.browser.do("retry")
            self.browser.do("close")

    @rule(seed=SEEDS)
    def paste_a_name(self, seed):
        before, deal = self.game.deal, pw.Game(seed, rules=RULES).deal
        if deal not in self.deals and before in self.deals:
            self.deals[before].left = True
        with self.acting_on(deal):
            self.browser.do("new", seed=deal_name(RULES, seed))
        assert self.game.deal == deal
        if deal in self.deals and not self.deals[deal].ended:
            assert whole_line(self.game), "it returns to the game in progress"

    @precondition(lambda self: self.deals)
    @rule(which=st.integers(0, 19))
    def open_from_games(self, which):
        rows, before = self.browser.games()["games"], self.record()
        self.browser.do("reopen", name=rows[which % len(rows)]["name"])
        assert self.record() == before

    @precondition(lambda self: whole_line(self.game) and self.is_unfinished())
    @rule(new_kernel=st.booleans(), by_seed=st.booleans())
    def run_the_cell_again(self, new_kernel, by_seed):
        code, tags = self.game.to_code(), self.browser.table["tags"]
        named = {"seed": self.game.seed, "rules": RULES} if by_seed else {}
        with self.acting_on(self.game.deal):
            if new_kernel:
                self.browser.board.close()
                recorder._recorders.clear()
            self.browser = Browser(pw.PyramidWidget(journal=self.folder.name, **named))
        assert (self.game.to_code(), self.browser.table["tags"]) == (code, tags)

    def is_unfinished(self):
        return not self.browser.board._state.attempt.is_finished

    @rule()
    def open_a_second_board(self):
        pw.PyramidWidget(journal=self.folder.name, rules="classic", difficulty=None).close()

    def expected(self):
        deals = self.counted().values()
        wins = "".join("w" if deal.won else "-" for deal in deals)
        fair = sum(deal.won_unassisted for deal in deals)
        return [[len(wins), wins.count("w"), fair, len(wins.rpartition("-")[2])]] if wins else []

    @rule()
    def read_the_summary(self):
        summary = pw.Journal(self.folder.name).summary()
        assert summary.iloc[:, :4].to_numpy().tolist() == self.expected()

    @invariant()
    def the_panel_has_the_models_totals(self):
        records = self.browser.games()["records"]
        shown = [[r["played"], r["won"], r["unassisted"], r["streak"]] for r in records]
        assert shown == self.expected()

    def teardown(self):
        self.browser.board.close()
        try:
            self.read_the_summary()
        finally:
            self.folder.cleanup()


TestPlayer = pytest.mark.slow(Player.TestCase)
TestPlayer.settings = settings(max_examples=40, stateful_step_count=30, phases=[Phase.generate])
