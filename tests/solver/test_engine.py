"""Compiled code through upgrades, damage and interrupts. Small entries keep the compiles short."""

import shutil
import subprocess
import sys
import zipfile

import pytest

import pyramid_widget as pw
from pyramid_widget.solver.kernels import cache, playouts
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


def test_the_key_covers_constants_from_outside_the_kernels(monkeypatch):
    before = cache.path_for(playouts.play, "target")
    monkeypatch.setattr(playouts, "ROW_BONUS", (1,) * 7)
    assert cache.path_for(playouts.play, "target") != before


def test_damage_and_a_full_disk_cost_only_a_compile(tmp_path):
    def run(first=""):
        return run_python(first + SMALL_ENTRY, NUMBA_CACHE_DIR=str(tmp_path))

    assert run() == "2 0"
    [path] = tmp_path.glob("*/*")
    whole = path.read_bytes()
    for damaged in (b"", whole[:-99] + bytes(99), whole[:999]):
        path.write_bytes(damaged)
        assert cache.read(path) is None
    assert [run(), run()] == ["2 0", "2 1"]
    shutil.rmtree(path.parent)
    assert run("\n    import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (99, 99))") == "2 0"
    assert not list(tmp_path.glob("*/*"))


@pytest.mark.parametrize(
    "edit", ["del caching.CompileResultCacheImpl", "caching.CompileResultCacheImpl.reduce = None"]
)
def test_a_change_in_numbas_private_classes_costs_only_the_cache(edit, tmp_path):
    change = f"\n    from numba.core import caching; {edit}"
    assert run_python(change + SMALL_ENTRY, NUMBA_CACHE_DIR=str(tmp_path)) == "2 0"
    assert not list(tmp_path.glob("*/*"))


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


def test_a_background_compile_is_out_of_an_interrupts_reach_and_is_retried(tmp_path):
    code = """
        import os
        from pyramid_widget.solver.kernels import engine, verdict
        engine.warm_in_background(verdict.rehash)
        [tries] = engine._warming.values()
        print(os.getpgid(tries[0].pid) != os.getpgid(0))
        tries[0].kill(), tries[0].wait()
        print(engine.without_waiting(verdict.rehash) is engine.PLAIN)
        engine.warm_in_background(verdict.rehash), engine.warm_in_background(verdict.rehash)
        print(len(tries), tries[1].wait(), engine.without_waiting(verdict.decide) is engine.PLAIN)
        print(len(engine.without_waiting(verdict.rehash).entry(verdict.rehash).stats.cache_hits))
    """
    assert run_python(code, NUMBA_CACHE_DIR=str(tmp_path)) == "True\nTrue\n2 0 True\n1"


@pytest.mark.parametrize("strategy", [pw.strategies.greedy, pw.strategies.random])
@pytest.mark.parametrize("rules", [pw.Rules(12), pw.Rules(12, True, True, "deck")])
def test_passes_that_are_counted_match_passes_that_are_played(strategy, rules):
    compiled, played = (
        pw.simulate(each, 60, rules, seed=1, n_jobs=1, progress=False).to_frame()
        for each in (strategy, lambda view: strategy(view))
    )
    columns = ["moves", "cards_left", "score"]
    assert compiled[columns].equals(played[columns])
