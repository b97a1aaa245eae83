"""The best fair play over the steps of ``piles``, for the rules that ``expectimax`` does not know.

A position is ``cards``, ``stage`` and ``seen``: the index in ``ranks`` from which the cards are
unseen. A step is made first, and the cards that it showed are then turned up one by one, each by a
swap to the front. Once all are seen, the search stops to ask for the solver's verdict. A value
counts the orders of the unseen cards that win, as a low and a high count.

Invariant: the frames from ``ROOT`` down are one line of play. A frame ends with its counts apart
only past the node limit, or once it is known to lose ``_SLACK`` orders: so many that a frame above
has a step that is as good.
"""

from __future__ import annotations

from . import piles
from .bitboard import CURSOR, ENDED, FACE_UP, KINGS, LOST, PAUSED, PYRAMID, WON, slot_of
from .engine import Ints, called_once, lowest
from .expectimax import HIGH, LIMIT, LOW, NODES, ORDERS, ROOT
from .fair_play import can_wait, end_of, is_doomed, write_row
from .piles import APEX, MOST_STEPS, PLACED, TURN, open_cards, played, prepare_piles, stage_after

# ``work`` starts as in ``expectimax``. A frame has these fields, and then its untried steps.
_FRAME = 2
_TOTAL, _SLACK, _CARDS, _STAGE, _SEEN = 2, 3, 4, 5, 6
_RANKS = 7  # a bit for each rank still to turn up
_COPIES = 8  # how many cards are like the one being turned up, or 0 while steps are tried
_PARENT, _TOP, _ENTRY = 9, 10, 11
_KEY, _KEY_SIZE = 12, 4  # an entry of the cache follows the key with the two counts
_STEPS = _KEY + _KEY_SIZE
#: Each card is stored and removed at most once, and each of the stock's is drawn and turned up.
WORK_SIZE = ROOT + (2 * 52 + 2 * 24 + 2) * (_STEPS + MOST_STEPS)
ENTRY_SIZE = _KEY_SIZE + 2
#: What ``evaluate`` returns.
DONE, ASKING, RESTING = 0, 1, 2


def _describe(ranks: Ints, work: Ints, frame: int) -> int:
    """Write the position's key. Returns the ranks that can turn up."""
    cards, seen = work[frame + _CARDS], work[frame + _SEEN]
    work[frame + _KEY] = cards * (CURSOR + 1) | work[frame + _STAGE]
    for word in range(1, _KEY_SIZE):
        work[frame + _KEY + word] = 0
    unseen = 0
    for card in range(28, 52):
        if card < seen:
            word = frame + _KEY + 1 + card % 2
            work[word] = work[word] << 4 | ranks[card] * (cards >> card & 1)
        else:
            work[frame + _KEY + 3] += 1 << 4 * ranks[card] + 4
            unseen |= 1 << ranks[card]
    return unseen & ~1


@called_once
def _list_steps(p: Ints, work: Ints, top: int, cards: int, stage: int) -> int:
    """Stack the steps, with the turn at the bottom. Returns the new top."""
    free = open_cards(p, cards, stage)
    kings = free & p[KINGS] & (PYRAMID if piles.regroups(p, stage) else PLACED)
    if can_wait(p, cards, stage) or kings:
        work[top] = TURN if can_wait(p, cards, stage) else kings & -kings
        return top + 1
    # To store a face-up stock's top card shows the next, so there a storing cannot wait.
    if p[FACE_UP]:
        end = piles.legal_moves(p, cards, stage, work, top)
    else:
        end = piles.steps(p, cards, stage, free, APEX, work, top)
    for i in range((end - top) // 2):
        work[top + i], work[end - 1 - i] = work[end - 1 - i], work[top + i]
    return end


@called_once
def _open(p: Ints, ranks: Ints, work: Ints, memo: Ints, cache: Ints, frame: int) -> bool:
    """Give a new frame its value, its steps or its ranks. Returns whether it needs the solver."""
    cards, stage, seen = work[frame + _CARDS], work[frame + _STAGE], work[frame + _SEEN]
    end = max(end_of(ranks), seen)
    total = work[frame + _TOTAL] = work[ORDERS + end - seen]
    work[frame + LOW] = work[frame + HIGH] = work[frame + _RANKS] = work[frame + _COPIES] = 0
    work[frame + _TOP], work[frame + _ENTRY] = frame + _STEPS, -1
    if piles.is_cleared(p, cards):
        work[frame + LOW] = work[frame + HIGH] = total
        return False
    # A card still to be turned up counts as part of the stock.
    if is_doomed(p, cards, min(stage, seen - 28), memo):
        return False
    unseen, slot = _describe(ranks, work, frame), 0
    for word in range(_KEY_SIZE):
        slot = slot_of(work[frame + _KEY + word] ^ slot << 32, 1 << 29)
    entry, same = (slot & len(cache) // ENTRY_SIZE - 1) * ENTRY_SIZE, True
    for word in range(_KEY_SIZE):
        same &= cache[entry + word] == work[frame + _KEY + word]
    low, high = cache[entry + _KEY_SIZE], cache[entry + _KEY_SIZE + 1]
    if not same:
        low, high = 0, total
    if low == high or total - high >= work[frame + _SLACK] or work[NODES] >= work[LIMIT]:
        work[frame + LOW], work[frame + HIGH] = low, high
        return False
    work[NODES] += 1
    work[frame + _ENTRY] = entry
    if seen < min(end, 28 + stage + p[FACE_UP]):
        work[frame + _RANKS], work[frame + HIGH] = unseen, total
    elif seen < end:
        work[frame + _TOP] = _list_steps(p, work, frame + _STEPS, cards, stage)
    return seen == end


def _close(work: Ints, cache: Ints, frame: int) -> int:
    """Hand a finished frame's value to its parent, which is returned."""
    low, high = work[frame + LOW], work[frame + HIGH]
    entry, parent = work[frame + _ENTRY], work[frame + _PARENT]
    if entry >= 0:
        for word in range(_KEY_SIZE):
            cache[entry + word] = work[frame + _KEY + word]
        cache[entry + _KEY_SIZE], cache[entry + _KEY_SIZE + 1] = low, high
    if parent and work[parent + _COPIES]:
        work[parent + LOW] += work[parent + _COPIES] * low
        work[parent + HIGH] -= work[parent + _COPIES] * (work[frame + _TOTAL] - high)
    elif parent:
        work[parent + LOW] = max(work[parent + LOW], low)
        work[parent + HIGH] = max(work[parent + HIGH], high)
    return parent


def _turn_up(p: Ints, ranks: Ints, seen: int, rank: int) -> int:
    """Swap an unseen card of this rank to the front. Returns how many there were to choose."""
    copies = 0
    for card in range(seen, 52):
        if ranks[card] == rank:
            ranks[card], ranks[seen] = ranks[seen], rank
            copies += 1
    prepare_piles(p, ranks, 0)
    return copies


def _descend(p: Ints, ranks: Ints, work: Ints, frame: int) -> int:
    """Start the frame's next child, which is returned, or return 0 if it needs no more."""
    cards, stage, seen = work[frame + _CARDS], work[frame + _STAGE], work[frame + _SEEN]
    total, slack, top = work[frame + _TOTAL], work[frame + _SLACK], work[frame + _TOP]
    lost = total - work[frame + HIGH]
    if work[frame + _RANKS] and lost < slack:
        copies = work[frame + _COPIES] = _turn_up(p, ranks, seen, lowest(work[frame + _RANKS]))
        work[frame + _RANKS] &= work[frame + _RANKS] - 1
        seen, slack = seen + 1, (slack - lost + copies - 1) // copies
    elif top > frame + _STEPS and work[frame + LOW] < total:
        top = work[frame + _TOP] = top - 1
        cards = played(p, cards, work[top])
        stage = stage_after(p, cards, stage, work[top])
        slack = min(slack, total - work[frame + LOW])
    else:
        return 0
    work[top + _CARDS], work[top + _STAGE], work[top + _SEEN] = cards, stage, seen
    work[top + _SLACK], work[top + _PARENT] = slack, frame
    return top


def start(p: Ints, ranks: Ints, work: Ints, cursor: int, unseen: int, step: int) -> None:
    """Set ``evaluate`` to value a step (0 for none), with so many cards unseen."""
    cards = prepare_piles(p, ranks, 0)
    stage, cards = piles.first_stage(p, cards, cursor), played(p, cards, step)
    work[ROOT + _CARDS], work[ROOT + _STAGE] = cards, stage_after(p, cards, stage, step)
    work[ROOT + _SEEN], work[ROOT + _SLACK] = end_of(ranks) - unseen, work[ORDERS + unseen]
    work[_FRAME] = ROOT


def evaluate(
    p: Ints, ranks: Ints, work: Ints, memo: Ints, cache: Ints, row: Ints, answered: bool, nodes: int
) -> int:
    """Go on for about this many nodes, or until the position in ``row`` needs a verdict."""
    frame, pause = work[_FRAME], work[NODES] + nodes
    while answered or work[NODES] < pause:
        if answered:
            work[frame + LOW], work[frame + HIGH] = int(row[ENDED] == WON), int(row[ENDED] != LOST)
            answered = False
        elif _open(p, ranks, work, memo, cache, frame):
            write_row(ranks, work[frame + _CARDS], work[frame + _STAGE], PAUSED, row, 0)
            work[_FRAME] = frame
            return ASKING
        child = _descend(p, ranks, work, frame)
        while not child:
            frame = _close(work, cache, frame)
            if not frame:
                return DONE
            child = _descend(p, ranks, work, frame)
        frame = child
    work[_FRAME] = frame
    return RESTING
