"""A stand-in for the browser."""

import itertools
import json
import time


def eventually(check):
    """Wait for what another thread is doing, which may include a compile."""
    for _ in range(2400):
        if check():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


class Browser:
    """The other end of a board's comm."""

    def __init__(self, board, client="a"):
        self.board, self.client, self.numbers = board, client, itertools.count(1)
        self.sent = []
        board._send = self.receive

    def receive(self, message, buffers=None):
        state = message["state"]
        self.sent.append({k: json.loads(v) if k == "_table" else v for k, v in state.items()})

    @property
    def table(self):
        return json.loads(self.board.get_state("_table")["_table"])

    def gesture(self, action, **more):
        envelope = {"client": self.client, "n": next(self.numbers), "deal": self.table["deal"]}
        return json.loads(json.dumps(envelope | {"action": action} | more))

    def do(self, action, **more):
        self.board.set_state({"_gestures": [self.gesture(action, **more)]})
        return (self.table["message"] or {}).get("text")

    def games(self):
        """The Games panel, freshly opened."""
        self.do("games", page=None)
        self.do("games", page=0)
        return self.table["games"]

    def click(self, *cards):
        return [self.do("card", card=card) for card in cards][-1]
