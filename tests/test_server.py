"""The command's server changes no output but a board's, and nothing on disk."""

import json
import urllib.request

import nbformat
import pytest

import pyramid_widget as pw
from tests.browser.hosts import jupyter

pytestmark = pytest.mark.slow
VIEW = "application/vnd.jupyter.widget-view+json"
SYNCHRONOUS = "jupyter_server.services.contents.filemanager.FileContentsManager"


def write_two_boards(folder, monkeypatch):
    """A notebook with a slider and two boards on one journal, which are then played on."""
    monkeypatch.chdir(folder)
    slider = {VIEW: {"model_id": "x", "version_major": 2}, "text/html": "<script></script>"}
    boards = [pw.PyramidWidget(seed, journal="games") for seed in (1, 2)]
    bundles = [(slider, {}), *(board._repr_mimebundle_() for board in boards)]
    outputs = [
        nbformat.v4.new_output("display_data", data, metadata=more) for data, more in bundles
    ]
    for draws, board in zip((3, 5), boards, strict=True):
        board.game.play(["draw"] * draws)
        board.close()
    cell = nbformat.v4.new_code_cell("", outputs=outputs)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), folder / "mine.ipynb")
    return (folder / "mine.ipynb").read_bytes()


@pytest.mark.parametrize("synchronous", [False, True])
def test_opening_listing_duplicating_trusting_and_exporting(tmp_path, monkeypatch, synchronous):
    saved = write_two_boards(tmp_path, monkeypatch)
    manager = [f"--ServerApp.contents_manager_class={SYNCHRONOUS}"] * synchronous
    with jupyter(tmp_path, command=("pyramid_widget", ".", *manager)) as url:

        def ask(path, body=None):
            with urllib.request.urlopen(url(path), body and json.dumps(body).encode()) as reply:
                return reply.read().decode()

        def cell():
            return json.loads(ask("/api/contents/mine.ipynb"))["content"]["cells"][0]

        slider, *boards = (output["data"] for output in cell()["outputs"])
        assert VIEW in slider and not any(VIEW in board for board in boards)
        assert "stock: 21" in boards[0]["text/plain"] and "stock: 19" in boards[1]["text/plain"]
        assert "mine.ipynb" in ask("/api/contents")
        copy = json.loads(ask("/api/contents", {"copy_from": "mine.ipynb"}))["path"]
        assert (tmp_path / copy).read_bytes() == saved
        assert not cell()["metadata"]["trusted"]
        ask("/api/contents/mine.ipynb/trust", {"": ""})
        assert cell()["metadata"]["trusted"]
        exported = nbformat.reads(ask("/nbconvert/notebook/mine.ipynb"), 4).cells[0].outputs
        assert [output["data"] for output in exported] == [slider, *boards]
    assert (tmp_path / "mine.ipynb").read_bytes() == saved


CONFIG = """
c.ServerApp.jpserver_extensions = {"jupyter_server_terminals": False}
c.Exporter.preprocessors.append("nbconvert.preprocessors.ClearOutputPreprocessor")
c.ClearOutputPreprocessor.enabled = True
"""


def test_the_users_own_extensions_and_preprocessors_stay(tmp_path, monkeypatch):
    write_two_boards(tmp_path, monkeypatch)
    (tmp_path / ".JUPYTER_CONFIG").mkdir()
    (tmp_path / ".JUPYTER_CONFIG" / "jupyter_server_config.py").write_text(CONFIG)
    with jupyter(tmp_path, command=("pyramid_widget", ".")) as url:
        with pytest.raises(urllib.error.HTTPError, match="404"):
            urllib.request.urlopen(url("/api/terminals"))
        with urllib.request.urlopen(url("/nbconvert/notebook/mine.ipynb")) as reply:
            assert not json.load(reply)["cells"][0]["outputs"]
        with urllib.request.urlopen(url("/api/contents/mine.ipynb")) as reply:
            assert "stock: 21" in reply.read().decode()
