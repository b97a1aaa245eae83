"""Compiled code through upgrades, a full disk and interrupts. Small entries keep it short."""

import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

import pyramid_widget as pw
from pyramid_widget.solver import background
from pyramid_widget.solver.kernels import grading
from tests.helpers import run_python

pytestmark = pytest.mark.slow

SMALL_ENTRY = """
    import pyramid_widget.solver.kernels.bitboard as b
    from pyramid_widget.solver.kernels.engine import fastest
    entry = fastest().entry(b.after_removal)
    print(entry(1 << 30, 0), len(entry.stats.cache_hits))
"""


def test_an_upgrade_runs_the_new_code_and_uninstalling_leaves_nothing(wheel, tmp_path):
    newer = tmp_path / wheel.name
    with zipfile.ZipFile(wheel) as old, zipfile.ZipFile(newer, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"index + lowest(", b"1 + index + lowest("))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"
    site = next(tmp_path.glob("env/lib/*/site-packages"))

    def pip(*arguments):
        command = [sys.executable, "-m", "pip", "--python", python, *arguments]
        subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)

    def run():
        code = f"\n    import sys; sys.path.insert(0, {str(site)!r})" + SMALL_ENTRY
        return run_python(code, XDG_CACHE_HOME=str(tmp_path), NUMBA_CACHE_DIR="")

    pip("install", "--no-deps", "--ignore-installed", wheel)
    assert run() == "2 0"
    pip("install", "--no-deps", "--force-reinstall", newer)
    assert run() == "3 0"
    pip("uninstall", "-y", "pyramid-widget")
    assert not list(site.glob("pyramid*"))


def test_the_cache_is_used_and_a_full_disk_costs_only_that(tmp_path):
    def run(first=""):
        return run_python(first + SMALL_ENTRY, NUMBA_CACHE_DIR=str(tmp_path))

    assert run("\n    import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (99, 99))") == "2 0"
    assert [run(), run()] == ["2 0", "2 1"]


def test_the_users_own_numba_keeps_its_settings(tmp_path):
    settings = "\n    import numba; c = numba.config; print(c.OPT, c.LOOP_VECTORIZE, c.CACHE_DIR)"
    said = run_python(settings + SMALL_ENTRY + settings, NUMBA_CACHE_DIR=str(tmp_path))
    before, answer, after = said.splitlines()
    assert (answer, after) == ("2 0", before)


def test_the_judge_does_not_wait_for_the_grader(monkeypatch):
    monkeypatch.setattr(background, "loaded", {})
    monkeypatch.setattr(background, "_is_on_disk", lambda entry: entry is not grading.first_graded)
    monkeypatch.setattr(background, "_started", [SimpleNamespace(poll=lambda: None)])
    assert background.can_judge(pw.Rules())
    assert not background.is_ready(pw.Rules())


def test_a_numba_that_cannot_be_imported_means_the_plain_engine(tmp_path):
    (tmp_path / "numba.py").write_text("raise SystemError('built for another numpy')")
    code = "import pyramid_widget as pw; print(pw.solve(pw.Game('7#7')).winnable)"
    assert run_python(f"import sys; sys.path.insert(0, {str(tmp_path)!r}); {code}") == "True"


def test_an_interrupt_while_numba_imports_breaks_nothing():
    code = """
    import _thread, sys
    from pyramid_widget.solver.kernels.engine import fastest
    def interrupt(event, arguments):
        if event == "import" and arguments[0] == "numba.core.dispatcher":
            _thread.interrupt_main()
    sys.addaudithook(interrupt)
    try:
        fastest()
    except KeyboardInterrupt:
        print("interrupted")"""
    assert run_python(code + SMALL_ENTRY).startswith("interrupted\n2")


def test_one_background_compile_serves_and_is_out_of_an_interrupts_reach(tmp_path):
    code = """
        import os, sys, time, pyramid_widget as pw
        from pyramid_widget.solver import background
        from pyramid_widget.solver.kernels import engine, verdict
        while not background.is_ready(pw.Rules(), [verdict.rehash]):
            time.sleep(0.1)
        print(background.is_ready(pw.Rules()), "numba" in sys.modules)
        [process] = background._started
        print(os.getpgid(process.pid) != os.getpgid(0))
        process.kill(), process.wait()
        print(background.is_ready(pw.Rules()), len(background._started))
        print(len(engine.fastest().entry(verdict.rehash).stats.cache_hits))
    """
    assert run_python(code, NUMBA_CACHE_DIR=str(tmp_path)) == "False False\nTrue\nTrue 1\n1"


@pytest.mark.parametrize("strategy", [pw.strategies.greedy, pw.strategies.random])
@pytest.mark.parametrize("rules", [pw.Rules(12), pw.Rules(12, True, True, "deck")])
def test_passes_that_are_counted_match_passes_that_are_played(strategy, rules):
    compiled, played = (
        pw.simulate(each, 60, rules, seed=1, n_jobs=1, progress=False).to_frame()
        for each in (strategy, lambda view: strategy(view))
    )
    columns = ["moves", "cards_left", "score"]
    assert compiled[columns].equals(played[columns])
