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
