"""A mark agrees with the tick that the student saw, or says why not."""

import contextlib
import json
import re
import sys
import warnings
from types import SimpleNamespace

import pytest
from hypothesis import given, settings, strategies as st
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import pyramid_widget as pw
from pyramid_widget.course.checking import RECORD
from tests.course.hand_ins import answers, cell, hand_in, notebook_of

KINGS = pw.Exercise("kings", pw.count(rank="K", in_next=5), position=4)
FIRST_CELL = """\
import pyramid_widget as pw
name = {!r}
lab = pw.Lab(1, name)
kings = pw.Exercise("kings", pw.count(rank="K", in_next=5), position=4)
own = pw.Exercise("1a", pw.next_card(color="red"), position=6, lab=1)
"""


class Session:
    """A notebook whose cells run in IPython, in any order, and keep their last outputs."""

    def __init__(self, shell):
        self.shell, self.cells, self.outputs = shell, {}, []
        self.restart()

    def restart(self):
        self.count = 0

    def show(self, data, *_, **__):
        self.outputs.append({"output_type": "display_data", "data": data, "metadata": {}})

    def write(self, text):
        self.outputs.append({"output_type": "stream", "name": "stdout", "text": text})

    def run(self, place, source):
        """Run a cell, and return the ticks that it showed."""
        self.outputs, self.count = [], self.count + 1
        self.shell.display_pub.publish = self.shell.displayhook.write_format_data = self.show
        with contextlib.redirect_stdout(SimpleNamespace(write=self.write, flush=lambda: None)):
            self.shell.run_cell(source).raise_error()
        self.cells[place] = cell(source, self.outputs, self.count)
        shown = (one.get("text") or one.get("data", {}).get("text/plain") for one in self.outputs)
        return re.findall("[✓✗]", "".join(filter(None, shown)))

    def grade(self, path, **options):
        path.write_text(notebook_of([self.cells[place] for place in sorted(self.cells)]))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return pw.grade(path, **options).iloc[0]


@pytest.fixture(scope="module")
def shell():
    main, config = sys.modules["__main__"], Config({"HistoryManager": {"enabled": False}})
    yield InteractiveShell.instance(config=config, displayhook_class=DisplayHook)
    InteractiveShell.clear_instance()
    sys.modules["__main__"] = main


@pytest.fixture
def ada(shell):
    (session := Session(shell)).run(0, FIRST_CELL.format("Ada"))
    return session


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("hand-in") / "lab.ipynb"


def mean(game):
    return f"pw.expectation(pw.count(rank='K', in_next=5), {game})"


def chance(game, what="rank='K'"):
    return f"pw.probability(pw.next_card({what}), {game})"


CHECKS = {
    "1a": [
        f"""lab.check({chance("lab.position('1a')")}, '1.1')""",
        "lab.check(0.999, '1a')",
        "lab.check(..., '1.1')",
        "lab.check('a third', '1.1')",
        f"pw.check({chance('pw.Game(name)')}, '1a', pw.Game(name))",
        f"pw.check({chance('pw.Game(lab.seed)')}, '1a', pw.Game(lab.seed))",
        f"""pw.check({chance("pw.Lab(1, 'Grace').position('1a')")}, '1a', name='Grace')""",
        f"""own.check({chance("own.position(name)", "color='red'")}, name=name)""",
    ],
    "kings": [
        f"kings.check({mean('kings.position(name)')}, kings.position(name))",
        f"kings.check({mean('kings.position(name)')}, name=name)",
        "kings.check(9, name=name)",
        "kings.check(None, name=name)",
        f"kings.check({mean('pw.Game(name)')}, pw.Game(seed=name))",
        "kings.check(9, pw.Game(7))",
        "pw.Exercise('kings', 9).check(9, name=name)",
    ],
}
WAYS = [
    "{}",
    "print({})",
    "{};",
    "kept = {}",
    "display({})",
    'print(f"I got {{{}}}")',
    "[{}]",
    "print({}.message)",
    "kept",
    "print(kept)",
    "print(repr(kept))",
    "{}\nkept",
]


@st.composite
def sittings(draw):
    exercise = draw(st.sampled_from(list(CHECKS)))
    line = st.builds(str.format, st.sampled_from(WAYS), st.sampled_from(CHECKS[exercise]))
    check = st.tuples(st.integers(1, 4), st.lists(line, min_size=1, max_size=2).map("\n".join))
    name = st.tuples(st.just(0), st.sampled_from(["Ada", "ADA", "Adá", "Grace", ""]))
    return exercise, draw(st.lists(check | check | name | st.none(), max_size=6))


@pytest.mark.slow
@settings(max_examples=200)
@given(sittings())
def test_whatever_is_run_the_mark_is_the_last_tick_or_the_status_is_not_ok(shell, path, sitting):
    exercise, steps = sitting
    session, ticks = Session(shell), []
    session.run(0, FIRST_CELL.format("Ada"))
    for step in [(1, f"kept = {CHECKS[exercise][0]}"), *steps]:
        if step is None:
            session.restart()
        elif step[0] == 0:
            session.run(0, FIRST_CELL.format(step[1]))
        else:
            ticks += (shown := session.run(*step))
            assert shown
    row = session.grade(path, exercises=[KINGS] if exercise == "kings" else None)
    assert row["status"] != "ok" or row["score"] == (ticks[-1] == "✓")


@pytest.mark.parametrize("way", WAYS[:8])
def test_however_a_check_is_shown_it_is_recorded(ada, path, way):
    ada.run(1, way.format(CHECKS["1a"][0]))
    assert ada.grade(path)[["1a", "status", "note"]].tolist() == [True, "ok", ""]


@pytest.mark.parametrize("restart", [False, True])
def test_the_latest_run_counts_and_the_note_tells_of_the_other(ada, path, restart):
    ada.run(2, "lab.check(4 / 52, '1.1')")
    if restart:
        ada.restart()
    ada.run(1, "lab.check(1 / 6, '1.1')")
    row = ada.grade(path)
    assert (row["1a"], row["status"]) == (True, "ok")
    assert row["note"] == "1a: the latest try, 0.166667, counts, and not 0.0769231"


def test_records_with_no_time_go_by_the_order_in_which_cells_ran(ada, path):
    ada.run(2, "lab.check(4 / 52, '1.1')")
    ada.run(1, "lab.check(1 / 6, '1.1')")
    for place in (1, 2):
        (shown,) = (one["data"] for one in ada.cells[place]["outputs"] if "data" in one)
        del shown[RECORD]["time"]
    assert ada.grade(path)["1a"]


def test_a_check_on_another_deal_is_flagged(ada, path):
    assert ada.run(1, CHECKS["kings"][4]) == ["✓"]
    row = ada.grade(path, exercises=KINGS)
    assert row["status"] == "mismatch"
    assert "a position that is not this student's own, and showed ✓" in row["note"]


def test_an_instructors_exercise_is_not_taken_for_the_labs_one_of_that_name(ada, path):
    assert ada.run(1, CHECKS["1a"][-1]) == ["✓"]
    assert ada.grade(path)[["status", "note"]].tolist() == [
        "no key",
        "pass exercises= to mark '1a'",
    ]
    assert ada.grade(path, exercises="1a")["status"] == "mismatch"
    own = pw.Exercise("1a", pw.next_card(color="red"), position=6, lab=1)
    assert ada.grade(path, exercises=own)[["1a", "status"]].tolist() == [True, "ok"]


def test_a_question_that_changed_after_it_was_handed_out_is_flagged(ada, path):
    ada.run(1, "kings.check(9, name=name)")
    for changed in (
        pw.Exercise("kings", pw.count(rank="K", in_next=6), position=4),
        pw.Exercise("kings", pw.count(rank="K", in_next=5), position=5),
        pw.Exercise("kings", pw.count(rank="K", in_next=5), position=4, lab="week3"),
    ):
        assert ada.grade(path, exercises=changed)["status"] == "mismatch"


def test_a_tick_that_an_earlier_release_only_printed_is_flagged(ada, path):
    ada.run(1, "print('✓ Right.')")
    assert ada.grade(path)["status"] == "unrecorded"


def test_a_hand_out_without_its_answer_only_records(ada, path):
    assert not ada.run(1, "pw.Exercise('kings', position=4).check(1 / 4, name=name)")
    assert "Recorded" in json.dumps(ada.cells[1])
    assert ada.grade(path, exercises=KINGS)[["kings", "status"]].tolist() == [True, "ok"]
    with pytest.raises(ValueError, match="your own copy"):
        ada.grade(path, exercises=pw.Exercise("kings", position=4))


def test_a_name_respelt_after_the_checks_keeps_their_marks(tmp_path):
    hand_in(tmp_path / "a.ipynb", *answers("Jose", "1a", "1e"), source="name = 'José'")
    row = pw.grade(tmp_path).loc["José"]
    assert (row["score"], row["status"]) == (2, "ok")
    assert "the spelling 'Jose'" in row["note"]
