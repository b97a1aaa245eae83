import json
import os
import shutil
import subprocess
import sys
import urllib.request
import zipfile

import pytest

from tests.browser.hosts import jupyter

pytestmark = pytest.mark.slow


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
        **options,
    )


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_without_node_and_works_elsewhere(source, wheel, tmp_path, pytestconfig):
    tools, target = tmp_path / "bin", tmp_path / "site"
    tools.mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    environment = os.environ | {"PATH": str(tools), "PYTHONPATH": str(target)}
    what = wheel if source == "wheel" else f"git+{pytestconfig.rootpath.as_uri()}"
    done = command("pip", "install", "--no-deps", "--target", target, what, env=environment)
    assert done.returncode == 0, done.stderr
    (tmp_path / "use.py").write_text(
        "import pyramid_widget as pw; print(pw.__file__, len(pw.PyramidWidget(7)._esm))"
    )
    where, size = command("use", env=environment, cwd=tmp_path).stdout.split()
    assert where.startswith(str(target))
    assert 10_000 < int(size) < 80_000
    script = target / "bin" / "pyramid-widget"
    subprocess.run(
        [script, "labs", "--copy-only", "--solutions"], env=environment, cwd=tmp_path, check=True
    )
    assert len(list((tmp_path / "labs").glob("lab-*-solved.ipynb"))) >= 6


def test_the_wheel_is_typed(wheel):
    assert "pyramid_widget/py.typed" in zipfile.ZipFile(wheel).namelist()


def test_the_command_opens_the_play_notebook_and_overwrites_nothing(tmp_path):
    (tmp_path / "labs").mkdir()
    (tmp_path / "labs" / "scripting.ipynb").write_text("my work")
    with (
        jupyter(tmp_path, command=("pyramid_widget", "labs")) as url,
        urllib.request.urlopen(url("/api/contents/play.ipynb")) as reply,
    ):
        assert "journal=" in json.load(reply)["content"]["cells"][0]["source"]
    assert "/lab/tree/play.ipynb" in (tmp_path / "server.log").read_text()
    assert (tmp_path / "labs" / "scripting.ipynb").read_text() == "my work"


def test_the_command_explains_a_bad_folder(tmp_path):
    (tmp_path / "file").touch()
    done = command("pyramid_widget", tmp_path / "file")
    assert (done.returncode, done.stderr.split(": ")[-1]) == (1, "it is a file\n")


def test_notebooks_for_jupyterlite_install_the_package_first(tmp_path):
    command("pyramid_widget", tmp_path, "--lite")
    notebook = json.loads((tmp_path / "play.ipynb").read_text())
    assert notebook["cells"][0]["source"].startswith("%pip install -q pyramid-widget")


SMOKE = """
import warnings, pandas, pyramid_widget as pw
warnings.filterwarnings("error", "Passing unrecognized arguments")
board = pw.PyramidWidget(7, journal="games", tooltip="Mine", show_odds=True)
board.game.play("Kh, draw")
assert "image/png" in board._repr_mimebundle_()[0]
assert list(pw.Journal("games").to_frame().moves) == [2]
pw.distribution(pw.count(rank=8, in_next=5), board.game).plot().figure.savefig("plot.png")
pandas.DataFrame({"Name": ["Ada"]}).to_excel("class.xlsx", index=False)
assert len(pw.answer_key("class.xlsx")) > 0
"""


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="those versions have no wheels for it")
def test_the_lowest_versions_that_it_declares_work(wheel, tmp_path, pytestconfig):
    lowest = ["--resolution=lowest-direct", "-r", pytestconfig.rootpath / "pyproject.toml", wheel]
    for step in (["venv", "--python", sys.executable], ["pip", "install", "-p", ".venv", *lowest]):
        done = command("uv", *step, "--quiet", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    python = shutil.which("python", path=tmp_path / ".venv" / ("bin", "Scripts")[os.name == "nt"])
    subprocess.run([python, "-c", SMOKE], cwd=tmp_path, check=True)
