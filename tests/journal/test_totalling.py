"""Whatever a player does, the totals are those of a model of a few lines."""

import tempfile
from dataclasses import dataclass, field

from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import pyramid_widget as pw
from pyramid_widget.game.tracking import progress, retry_from
from pyramid_widget.journal import recorder
from tests.widget.browser import Browser

#: Games of a few moves, so that many are finished.
RULES = pw.Rules(rows=2, suits=2)


@dataclass(eq=False)
class Try:
    deal: str
    status: str = "playing"
    moves: int = 0
    seen: int = 0
    helped: bool = False
    assisted: bool = False
    name: str = field(default="", repr=False)


class Player(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.browser = Browser(pw.PyramidWidget(0, rules=RULES, journal=self.folder.name))
        #: The model: the tries in order, the last of them in hand, and the one on the board.
        self.tries, self.now = [], Try(self.game.deal)

    @property
    def game(self):
        return self.browser.board.game

    def go_last(self):
        self.tries = [each for each in self.tries if each is not self.now] + [self.now]

    def moved(self, helped=False):
        now, seen = self.now, progress(self.game)
        now.helped |= helped
        now.assisted |= now.helped or any(
            t.helped or t.status != "playing" or t.seen > now.seen or t.moves > now.moves
            for t in self.tries
            if t.deal == now.deal and t is not now
        )
        now.status, now.moves, now.seen = self.game.status, seen.played + seen.undone, seen.seen
        now.name = self.browser.board._state.attempt.name
        self.go_last()

    @precondition(lambda self: self.game.legal_moves)
    @rule(choices=st.lists(st.integers(0, 2), min_size=1, max_size=4))
    def play(self, choices):
        for choice in choices:
            if legal := self.game.legal_moves:
                branches = progress(self.game).undone > 0
                self.now = self.now if self.now.status == "playing" else Try(self.now.deal)
                self.game.play(legal[choice % len(legal)])
                self.moved(helped=branches)

    @rule(action=st.sampled_from(["undo", "redo", "restart"]))
    def step(self, action):
        before = len(self.game.history)
        self.browser.do(action)
        if self.now.status == "playing" and len(self.game.history) != before:
            self.moved(helped=action != "redo")

    @rule()
    def hint(self):
        self.browser.do("solver-hint")
        if self.now.status == "playing":
            self.now.helped = self.now.assisted = True
            self.tries = self.tries if self.now in self.tries else [self.now, *self.tries]

    @rule(seed=st.integers(0, 5))
    def deal(self, seed):
        last, before = self.tries[-1] if self.tries else None, self.now
        self.browser.do("new", seed=str(seed))
        self.now = Try(self.game.deal)
        if not (last and last.moves and last.status == "playing") or last is before:
            self.go_last()

    @precondition(lambda self: self.game.status != "playing")
    @rule()
    def retry(self):
        state = self.browser.board._state
        state.recorder.open_retry(retry_from(self.game, 1), self.game)
        self.now = Try(self.game.deal)
        if self.game.legal_moves:
            self.play([0])
        else:
            self.deal(0)

    @precondition(lambda self: any(each.moves for each in self.tries))
    @rule(which=st.integers(0, 9))
    def reopen(self, which):
        games = [each for each in self.tries if each.moves]
        self.now = games[which % len(games)]
        self.browser.do("reopen", name=self.now.name)

    @rule(rules=st.sampled_from([RULES, "classic"]))
    def open_a_second_board(self, rules):
        pw.PyramidWidget(journal=self.folder.name, rules=rules, winnable_only=False).close()

    @precondition(
        lambda self: self.tries and self.tries[-1].status == "playing" and self.tries[-1].moves
    )
    @rule()
    def restart_the_kernel(self):
        self.browser.board.close()
        recorder._recorders.clear()
        self.browser, self.now = Browser(pw.PyramidWidget(journal=self.folder.name)), self.tries[-1]
        assert self.browser.board._state.attempt.name == self.now.name

    def expected(self):
        in_hand = self.tries[-1:] if self.tries and self.tries[-1].status == "playing" else []
        counted = [each for each in self.tries if each.moves and each not in in_hand]
        wins = "".join("w" if each.status == "won" else "-" for each in counted)
        fair = sum(each.status == "won" and not each.assisted for each in counted)
        return [[len(wins), wins.count("w"), fair, len(wins.rpartition("-")[2])]] * bool(wins)

    @rule()
    def read_the_summary(self):
        summary = pw.Journal(self.folder.name).summary()
        assert summary.iloc[:, :4].to_numpy().tolist() == self.expected()

    @invariant()
    def the_panel_has_the_models_totals(self):
        games = self.browser.games()
        shown = [[r["played"], r["won"], r["unassisted"], r["streak"]] for r in games["records"]]
        assert shown == self.expected()
        assisted = [each.assisted for each in reversed(self.tries) if each.moves]
        assert ["assisted" in game["result"] for game in games["games"]] == assisted[:20]

    def teardown(self):
        self.browser.board.close()
        try:
            self.read_the_summary()
        finally:
            self.folder.cleanup()


TestPlayer = Player.TestCase
TestPlayer.settings = settings(max_examples=40, stateful_step_count=30)
