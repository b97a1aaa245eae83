import os
import signal
import subprocess
import sys
import time

import pytest
from hypothesis import settings

os.environ.setdefault("MPLBACKEND", "Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A run started in the background inherits an ignored SIGINT, which the interrupt tests need.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session")
def compiled_judge():
    """Until its kernels are compiled, a board only says that it is getting ready."""
    import pyramid_widget as pw

    for rules in ("casual", "egypt"):
        while not pw.coach.judge_is_ready(rules):
            time.sleep(0.5)


@pytest.fixture(autouse=True)
def steady_hints(request):
    if request.path.parent.name in ("coach", "widget", "browser") or "docs" in request.path.name:
        request.getfixturevalue("compiled_judge")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory, pytestconfig):
    """The project's wheel, built from its source distribution."""
    folder = tmp_path_factory.mktemp("dist")
    command = [sys.executable, "-m", "build", "--outdir", folder, pytestconfig.rootpath]
    subprocess.run(command, check=True, capture_output=True)
    return next(folder.glob("*.whl"))
