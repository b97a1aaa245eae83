"""A click's round trip in JupyterLab, beside a bare anywidget counter in the same page.

    python -m tests.benchmarks.round_trip

A trip runs from the click until Python's answer is in the DOM. The widgets take turns.
It also times a board's opening on a large journal.
"""

import shutil
import statistics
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
    main()
