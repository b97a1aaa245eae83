"""Real notebook hosts on loopback, and a real browser to drive them."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import textwrap
import time
import urllib.request

import nbformat
from playwright.sync_api import expect, sync_playwright

import pyramid_widget as pw
from tests.run import BROWSERS

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextlib.contextmanager
def chromium():
    path = os.environ.get("PYRAMID_CHROMIUM") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serve(arguments, folder, url):
    """Run ``python -m ...`` with Jupyter folders of its own, until the URL answers."""
    names = ["JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTER_RUNTIME", "JUPYTERLAB_SETTINGS"]
    names += ["JUPYTERLAB_WORKSPACES"]
    environment = os.environ | {f"{name}_DIR": str(folder / f".{name}") for name in names}
    environment |= {"IPYTHONDIR": str(folder / ".ipython"), "XDG_CONFIG_HOME": str(folder / ".xdg")}
    environment.pop("MPLBACKEND", None)
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        for _ in range(600):
            assert server.poll() is None, log.read_text()
            with contextlib.suppress(OSError), urllib.request.urlopen(url, timeout=30):
                break
            time.sleep(0.2)
        else:
            raise AssertionError(f"the server did not start:\n{log.read_text()}")
        yield
    finally:
        server.terminate()
        try:
            server.wait(15)
        except subprocess.TimeoutExpired:
            server.kill()


@contextlib.contextmanager
def jupyter(folder, subshells=None, command=("jupyterlab",), quiet=True):
    """A server for JupyterLab and Notebook 7. Yields a function from a path to its URL.

    Unless ``quiet``, it is left to the command to keep the news pop-up away.
    """
    settings = {name: v for name, v in SETTINGS.items() if quiet or "notification" not in name}
    if subshells:
        settings["apputils-extension/kernels-settings"] = {"commsOverSubshells": subshells}
    for name, values in settings.items():
        path = folder / ".JUPYTERLAB_SETTINGS" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    port, token = free_port(), secrets.token_hex()
    arguments = [
        *command,
        *("--no-browser", "--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        *["--LabApp.news_url=None"] * quiet,
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
    ]

    def url(path):
        return f"http://127.0.0.1:{port}{path}?token={token}"

    with serve(arguments, folder, url("/api/status")):
        yield url


def write_notebook(path, *sources, kernel="python3"):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": kernel, "display_name": "Python 3"}
    nbformat.write(notebook, path)


class Notebook:
    """An open notebook in JupyterLab, Notebook 7 or JupyterLite."""

    PANEL = "window.jupyterapp?.shell.currentWidget"
    KERNEL = f"{PANEL}?.sessionContext?.session?.kernel"
    READY = (
        f"{KERNEL}?.status === 'idle' && {KERNEL}.connectionStatus === 'connected'"
        " && !document.querySelector('#jupyterlab-splash')"
    )

    def __init__(self, page, url, then_open=None):
        self.page = page
        page.goto(url)
        if then_open:
            page.locator(".jp-Launcher").wait_for()
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            self.command("docmanager:open", path=then_open)
        self.wait_for_kernel()

    def wait_for_kernel(self):
        self.page.wait_for_function(self.READY, timeout=120_000)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def start(self, source, cell=0):
        """Put code in a cell and run it, without waiting."""
        self.page.evaluate(
            f"""([source, cell]) => {{
                const notebook = {self.PANEL}.content;
                notebook.activeCellIndex = cell;
                notebook.activeCell.model.sharedModel.setSource(source);
                window.running = jupyterapp.commands.execute("notebook:run-cell");
            }}""",
            [textwrap.dedent(source).strip(), cell],
        )

    def run(self, cell):
        """Run a cell as it stands."""
        self.page.evaluate(
            "i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", cell
        )
        self.command("notebook:run-cell")

    def finish(self):
        self.page.evaluate("async () => { await window.running }")
        errors = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not errors.count(), errors.all_inner_texts()

    def show(self, source):
        """Run code in the first cell, and return the boards that it shows."""
        self.start(source)
        self.finish()
        boards = self.page.locator(".jp-Cell").first.locator(".board")
        boards.first.wait_for()
        return boards

    def ask(self, expression):
        """A Python value, as JSON has it."""
        reply = self.page.evaluate(
            f"""(value) => {self.PANEL}.sessionContext.session.kernel
                .requestExecute({{code: "", silent: true, user_expressions: {{value}}}})
                .done.then((reply) => reply.content.user_expressions.value)""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))


def selectors(moves):
    """What to click for these moves."""
    piles = {"draw": [".stock-button"], "redeal": [".stock-button"], "store": [".store-button"]}
    return [
        selector
        for move in map(pw.Move, moves)
        for selector in [f"[data-card='{card}']" for card in move.cards] + piles.get(move.kind, [])
    ]


def click_through(board, moves):
    for selector in selectors(moves):
        board.locator(selector).click()


WINNABLE = "game = pw.winnable_game(seed=7); board = pw.PyramidWidget(game); board"


def winning_line():
    return pw.solve(pw.winnable_game(seed=7)).moves


def win_by_clicks(board):
    """Win the game that ``WINNABLE`` deals."""
    click_through(board, winning_line())
    expect(board).to_have_attribute("data-status", "won")


def action(board, name):
    board.locator(f"[data-action={name}]").click()


def card(board, name):
    return board.locator(f"[data-card='{name}']")


def figure(board, name):
    return board.locator(f"[data-figure={name}] b")
