"""A JupyterLite site that needs no network once it is built."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOWNLOADS = ROOT / ".cache" / "lite"
KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
HEAVY = ("joblib", "matplotlib", "numpy", "openpyxl", "pandas", "pillow", "platformdirs")
HEAVY += ("jinja2", "pyyaml", "scipy", "tqdm")
WIDGETS = (
    f"anywidget=={version('anywidget')}",
    "ipywidgets",
    "charset-normalizer",
    "comm",
    "filelock",
    "psygnal",
    "jupyterlab_widgets",
)


def download(requirements):
    folder = DOWNLOADS / hashlib.sha256(str(sorted(requirements)).encode()).hexdigest()[:12]
    if not (folder / "done").exists():
        pure = ["--only-binary=:all:", "--platform=any", "--python-version=3.14", "--no-deps"]
        command = [sys.executable, "-m", "pip", "download", "-q", *pure, "-d", folder]
        subprocess.run([*command, *requirements], check=True)
        (folder / "done").touch()
    return sorted(folder.glob("*.whl"))


def pyodide(folder):
    """npm's Pyodide has no wheels, so add the pure ones that the kernel needs, and list those."""
    shutil.copytree(ROOT / "js/node_modules/pyodide", folder)
    lock = json.loads((folder / "pyodide-lock.json").read_text())
    needed, wanted = {}, ["micropip", "ipython", "jedi", "typing-extensions"]
    while wanted:
        name = wanted.pop().replace("_", "-")
        if name not in needed:
            needed[name] = lock["packages"][name]
            wanted += needed[name]["depends"]
    pins = [f"{name}=={package['version']}" for name, package in needed.items()]
    for wheel in download(pins):
        shutil.copy(wheel, folder)
        needed[wheel.name.split("-")[0].lower().replace("_", "-")].update(
            file_name=wheel.name, sha256=hashlib.sha256(wheel.read_bytes()).hexdigest()
        )
    (folder / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": needed}))


def stand_in(folder, name, version):
    """An empty wheel, in place of one that the browser would fetch from the internet."""
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{info}/RECORD", "")


def build_site(folder, wheel):
    """By the manual's route, on a day when a newer anywidget has come out."""
    pyodide(folder / "static" / "pyodide")
    subprocess.run([sys.executable, "-m", "pyramid_widget", folder / "files", "--lite"], check=True)
    (folder / "pypi").mkdir()
    for path in (wheel, *download(WIDGETS)):
        shutil.copy(path, folder / "pypi")
    for name in ("anywidget", *HEAVY):
        stand_in(folder / "pypi", name, "99.0")
    settings = {
        "exposeAppInBrowser": True,
        "litePluginSettings": {KERNEL: {"disablePyPIFallback": True}},
    }
    (folder / "jupyter-lite.json").write_text(
        json.dumps({"jupyter-lite-schema-version": 0, "jupyter-config-data": settings})
    )
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--apps=lab", "--no-sourcemaps"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "_output"
