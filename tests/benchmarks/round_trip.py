"""A click's round trip in JupyterLab, beside a bare anywidget counter in the same page.

    python -m tests.benchmarks.round_trip [busy]

A trip runs from the click until Python's answer is in the DOM. The widgets take turns.
It also times a board's opening on a large journal. With ``busy`` it instead times a click while
Games reviews many games, and while puzzles are found, against the same click with nothing running.
"""

import shutil
import statistics
import sys
import tempfile
import timeit
from pathlib import Path

import pyramid_widget as pw
from pyramid_widget.journal import recorder
from tests.browser.hosts import Notebook, chromium, jupyter, write_notebook

SOURCE = '''
import anywidget, ipywidgets, traitlets, pyramid_widget as pw

class Counter(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
        const button = el.appendChild(document.createElement("button"));
        button.className = "counter";
        button.onclick = () => { model.set("asked", model.get("asked") + 1); model.save_changes() };
        model.on("change:answer", () => { button.textContent = model.get("answer") });
    } }"""
    asked = traitlets.Int().tag(sync=True)
    answer = traitlets.Int().tag(sync=True)

counter = Counter()
traitlets.dlink((counter, "asked"), (counter, "answer"))
options = {}, {"show_odds": True}, {"journal": "games"}, {"show_odds": True, "show_chance": True}
boards = [pw.PyramidWidget(seed=7, rules=pw.Rules(9), **each) for each in options]
ipywidgets.VBox([counter, ipywidgets.HBox(boards)])
'''
BOARDS = "board", "with odds", "with a journal of 10,000 games", "with odds and the chance to win"
#: A second board, whose panels set its workers going as a click on them would.
BUSY = """
import itertools
from pyramid_widget.widget.panels import games, practice

other, seeds = pw.PyramidWidget(rules="casual"), itertools.count()

def review():
    for seed in itertools.islice(seeds, 20):
        other.game.new_deal(seed)
        other.game.play(pw.strategies.greedy)
    other._state.panel(games.GamesPanel).games(0)

def puzzles():
    find = lambda: pw.puzzles("casual", 40, next(seeds))  # eight days' worth, to last many clicks
    other._state.panel(practice.PracticePanel).fetch(find, other.game.rules, "Practice")

def start(work):
    work()
    other._resend()

boards[0]
"""
TRIP = """button => new Promise((done) => {
    const observer = new MutationObserver(() => {
        observer.disconnect();
        done(performance.now() - start);
    });
    observer.observe(button, {childList: true, subtree: true});
    const start = performance.now();
    button.click();
})"""


def fill_journal(folder):
    board = pw.PyramidWidget(seed=0, journal=folder)
    for seed in range(1, 10_001):
        board.game.draw()
        board.game.new_deal(seed)
        if seed % 100 == 0:
            recorder.recorder_for(folder).flush()
    board.game.draw()
    board.close()

    def seconds(work, repeat=5):
        """As in a new kernel, which knows only the disk."""
        times = timeit.repeat(work, recorder._recorders.clear, number=1, repeat=repeat)
        return f"{statistics.median(times):.2f} s"

    print("a board opens:", seconds(lambda: pw.PyramidWidget(journal=folder)._repr_mimebundle_()))
    print("all its games are listed:", seconds(pw.Journal(folder).to_frame))
    bare = shutil.copytree(folder, folder.with_name("bare"), ignore=lambda *_: [".notes"])
    print("with its notes gone, a first summary:", seconds(pw.Journal(bare).summary, repeat=1))
    print("and later ones:", seconds(pw.Journal(bare).summary))


def while_busy():
    with tempfile.TemporaryDirectory() as name, jupyter(Path(name)) as url, chromium() as browser:
        write_notebook(Path(name, "trip.ipynb"), "", "")
        notebook = Notebook(browser.new_page(), url("/lab/tree/trip.ipynb"))
        stock = notebook.show(SOURCE + BUSY).locator(".stock-button")

        def trip():
            notebook.page.wait_for_timeout(150)
            return stock.evaluate(TRIP)

        for work in ("review", "puzzles"):
            quiet, busy = [trip() for _ in range(20)], []
            notebook.ask(f"start({work})")
            while notebook.ask("other._state.is_unsettled"):
                busy.append(trip())
            quiet += [trip() for _ in range(20)]
            usual, median = statistics.median(quiet), statistics.median(busy)
            print(
                f"during {work}: median {median:.1f} ms of {len(busy)}, ratio {median / usual:.2f}"
            )


def main():
    with tempfile.TemporaryDirectory() as name, jupyter(Path(name)) as url, chromium() as browser:
        fill_journal(Path(name, "games"))
        write_notebook(Path(name, "trip.ipynb"), "", "")
        page = browser.new_page(viewport={"width": 3000, "height": 1200})
        boards = Notebook(page, url("/lab/tree/trip.ipynb")).show(SOURCE)
        buttons = {
            "bare counter": page.locator(".counter"),
        } | {name: boards.nth(i).locator(".stock-button") for i, name in enumerate(BOARDS)}
        times = {name: [] for name in buttons}
        for _ in range(75):
            for name, button in buttons.items():
                page.wait_for_timeout(400)
                times[name].append(button.evaluate(TRIP))
    bare = statistics.median(times["bare counter"])
    for name, trips in times.items():
        median = statistics.median(trips)
        print(f"{name}: median {median:.1f} ms, ratio {median / bare:.2f}")


if __name__ == "__main__":
    while_busy() if sys.argv[1:] == ["busy"] else main()
