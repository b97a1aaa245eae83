"""Each claim that a reason makes is read back from its words, and checked against the view."""

import random
import re
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings

import pyramid_widget as pw
from pyramid_widget.coach.facts import fact_for
from pyramid_widget.game import RANK_WORDS
from pyramid_widget.solver import cards_in_pickle
from tests.coach.test_ranking import after_greedy
from tests.helpers import ALL_RULES, FAMILY_RULES, SMALL_RULES, games, play_randomly

NUMBERS = {"no": 0, "one": 1, "two": 2, "three": 3, "four": 4}
CARD, CARDS = r"the \w+[♣♦♥♠]", r"(?:the \w+[♣♦♥♠](?:, | and )?)+"
RULED_OUT = r"(?: \((.*)\))?"
COUNT = r"(?:only )?(no|one|two|three|four) (?:other )?(\w+)"
CLAIMS = {}


def claim(pattern):
    return lambda check: CLAIMS.setdefault(pattern, check)


class Case:
    """The view, and the views after each move with the unseen cards in some order."""

    def __init__(self, view, best, other, cards):
        self.view, self.best, self.other, self.cards = view, best, other, cards
        self.ours, self.theirs = (self.after(move) for move in (best, other))
        self.pyramid = in_pyramid(view)

    def after(self, move):
        game = self.view.sample_game(1)
        game.play(move)
        return game.view

    def pair(self, one, other):
        return one.rank + other.rank == self.view.rules.ranks

    def names_partner(self, word, card):
        return word.startswith(RANK_WORDS[self.view.rules.ranks - card.rank - 1])

    def coming(self, card):
        return sum(self.pair(card, other) for other in self.view.unseen)

    def partners(self, card):
        """At least and at most, by whether a card in the waste, or above or below it, counts."""
        every = set(self.view.partners(card))
        return len(
            every & {*self.view.unseen, *self.view.exposed} - {*self.view.blockers(card)}
        ), len(every)


def in_pyramid(view):
    return {card for row in view.pyramid for card in row if card}


def ruled_out(case, card, words):
    """How many partners the words in brackets account for, each being where they say."""
    for clause in words.split("; ") if words else ():
        for other in cards_in_pickle(clause):
            assert (other in case.view.blockers(card)) is clause.endswith("on top of it")
            assert (card in case.view.blockers(other)) is clause.endswith("beneath it")
    return len(cards_in_pickle(words or ""))


@claim("it wins the game")
def wins(case):
    assert case.ours.status == "won"


@claim(r"after .*")
def strands(case):
    assert pw.solve(case.theirs.sample_game(2), max_nodes=20_000).winnable is not True


@claim(rf"it (gives|keeps) {CARD} (?:to|for) {CARD}, which has {COUNT} to pair with{RULED_OUT}")
def saves_a_partner(case, verb, count, word, others):
    partner, card = case.cards[:2]
    assert NUMBERS[count] + 1 + ruled_out(case, card, others) == len(case.view.partners(card))
    assert case.pair(partner, card) and case.names_partner(word, card) and card in case.pyramid
    assert partner in case.other.cards and card not in case.other.cards
    assert (
        {partner, card} == {*case.best.cards} if verb == "gives" else card in in_pyramid(case.ours)
    )
    assert (partner in case.ours.discard) is (verb == "gives")
    least, most = case.partners(card)
    assert least <= NUMBERS[count] + 1 <= most


@claim(rf"it pairs {CARD} with the only card left that can take it{RULED_OUT}")
def last_partner(case, others):
    assert 1 + ruled_out(case, case.cards[0], others) == len(case.view.partners(case.cards[0]))
    assert case.cards[0] in case.best.cards and case.partners(case.cards[0])[0] <= 1


@claim(rf"it (?:uncovers|brings up) {CARD}, which pairs with {CARD}")
def follow_up(case):
    assert case.cards[0] not in case.view.exposed
    assert case.pair(*case.cards) and {*case.cards} <= {*case.ours.exposed}


@claim(rf"it takes {CARD} out of the store, which is then free")
def frees_the_store(case):
    assert case.view.stored == case.cards[0] == case.theirs.stored and not case.ours.stored


@claim(rf"storing {CARD[4:]} would block the store(?: for now|, with {COUNT} still to come)")
def blocks_the_store(case, count, word):
    [card] = case.cards
    assert case.theirs.stored == card != case.ours.stored
    assert not any(case.pair(card, c) for c in case.theirs.exposed if c not in case.view.unseen)
    assert NUMBERS[count or "no"] == case.coming(card)
    assert not word or case.names_partner(word, card)


@claim(
    rf"with {CARD} exposed, (\d+) of the (\d+) unseen cards have a partner waiting, and not (\d+)"
)
def outs(case, *numbers):
    def playable(view):
        waiting = in_pyramid(view) & {*view.exposed} | {view.stored} - {None}
        return sum(any(case.pair(c, other) for other in waiting) for c in case.view.unseen)

    expected = playable(case.ours), len(case.view.unseen), playable(case.theirs)
    assert tuple(map(int, numbers)) == expected and case.cards[0] in case.ours.exposed


@claim(rf"it uncovers {CARDS}(?:, with {COUNT} still to come)?")
def uncovers(case, count, word):
    assert {*case.cards} == case.pyramid & {*case.ours.exposed} - {*case.view.exposed}
    assert not count or NUMBERS[count] == case.coming(case.cards[0])
    assert not word or case.names_partner(word, case.cards[0])


@claim(rf"it uses {CARDS} before a draw buries (?:it|them)")
def uses_in_time(case):
    assert {*case.cards} <= {*case.best.cards} - {*case.theirs.exposed} and case.other == "draw"


@claim(rf"it saves {CARD}, a partner for {CARD}, from being buried")
def stores_in_time(case):
    assert case.ours.stored == case.cards[0] and case.cards[0] not in case.theirs.exposed
    assert case.pair(*case.cards) and case.cards[1] in case.pyramid


@claim(rf"it digs out {CARD}, a partner for {CARD}")
def digs_out(case):
    assert case.cards[0] in {*case.ours.exposed} - {*case.view.exposed}
    assert case.pair(*case.cards) and case.cards[1] in in_pyramid(case.ours)


@claim(rf"it takes {CARD} off the waste, where it is in the way")
def digs_the_waste(case):
    assert case.cards[0] == case.view.waste[-1] and case.cards[0] in case.ours.discard
    assert case.cards[0] in case.theirs.waste


@claim(rf"it takes {CARD} before a draw lays it on the waste")
def spares_the_waste(case):
    assert case.cards[0] == case.view.stock[0] == case.theirs.stock[0]
    assert case.cards[0] in case.ours.discard


@claim(rf"it keeps {CARD}, which {CARD} may need")
def keeps(case):
    assert case.pair(*case.cards) and {*case.cards}.isdisjoint(case.ours.discard)
    assert [card in case.theirs.discard for card in case.cards] == [True, False]


@claim(rf"it clears {CARDS}, which (?:is|are) in the way of (\d+) cards?")
def clears(case, count):
    assert {*case.cards} <= {*case.best.cards} - {*case.other.cards}
    assert int(count) == sum(bool({*case.cards} & {*case.view.blockers(c)}) for c in case.pyramid)


def checked_claims(view):
    """Check what would be said for any move against any other."""
    for best, other in permutations(view.legal_moves[:3] + view.legal_moves[3:][-2:], 2):
        if found := fact_for(view, best, other, lambda *_: True, about_best=False):
            fact, cards = found.words
            [(check, match)] = [(c, m) for p, c in CLAIMS.items() if (m := re.fullmatch(p, fact))]
            assert cards == cards_in_pickle(fact)
            assert {*cards}.isdisjoint(view.unseen) or check is strands, fact
            check(Case(view, best, other, cards), *match.groups())
            yield check


@settings(max_examples=25)
@given(games(40, ALL_RULES + FAMILY_RULES + SMALL_RULES))
def test_every_claim_is_true(game):
    list(checked_claims(game.view))


@pytest.mark.slow
def test_every_kind_of_claim_is_made_and_checked():
    made = Counter()
    for rules in ("classic", "traditional", "egypt", "giza", SMALL_RULES[4]):
        for seed in range(6):
            game = play_randomly(pw.Game(seed, rules=rules), random.Random(seed), 40)
            made.update(check for view in game.views for check in checked_claims(view))
    assert set(made) == set(CLAIMS.values())


def test_a_hint_names_the_partner_worth_keeping_and_both_chances():
    hint = pw.fair_hint(after_greedy(106, "microsoft", 18))
    assert hint.reason.startswith("draw, because it keeps the J♥ for the 2♠, which has only two")
    assert re.search(r"about [\d.]+% against \d+% for pairing 2♣ with J♥", hint.reason)
    assert hint.cards == ("Jh", "2s", "2c")


def hints_along(game):
    while game.legal_moves:
        yield game.view, (hint := pw.fair_hint(game.view))
        game.play(hint)


@pytest.mark.parametrize(("rules", "seeds"), [("giza", range(12)), ("tut", [3, 4])])
def test_no_pair_that_a_hint_names_is_a_trap(rules, seeds):
    named = 0
    for seed in seeds:
        for view, hint in hints_along(pw.Game(seed, rules=rules)):
            follow_up = re.search(rf"{CARD}, which pairs with {CARD}", hint.reason)
            if follow_up and not view.unseen:
                rows = pw.rank_moves(view.after(hint.move))
                assert rows[" ".join(cards_in_pickle(follow_up[0]))].chance == rows[0].chance
                named += 1
    assert named > 5


def test_a_hint_speaks_of_its_own_move():
    _, hint = list(hints_along(pw.Game(3, rules="giza")))[3]
    assert hint.reason.startswith("3h Td, because it uncovers the 9♣.")


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["egypt", "giza", "tut", "casual"])
def test_nearly_every_choice_names_a_card_in_its_reason(rules):
    hints = hints_along(pw.graded_game(rules, 1, "medium"))
    reasons = [hint.reason for view, hint in hints if view.legal_moves[1:]]
    assert sum(bool(re.search(CARD[4:], why)) for why in reasons) >= 0.9 * len(reasons)


def test_a_partner_that_is_in_view_but_of_no_use_is_accounted_for():
    reason = pw.rank_moves(pw.Game("235#0", rules="tut"))["2c Js"].reason
    assert "(the J♣ is beneath it; the J♦ is on top of it)" in reason
