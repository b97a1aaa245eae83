"""The ``pyramid-widget`` command's JupyterLab server: the user's own, with a few additions.

A board whose kernel has gone could only show an error, so the browser and an export get a picture
of its last position. That happens on the way out: files, and all that the server does with them,
are left alone. JupyterLab's news pop-up, which would lie over the board, is off for this server,
and a phone gets the simple interface, since the file browser would fill its screen.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import psutil
from jupyter_server.services.contents.handlers import ContentsHandler
from jupyter_server.utils import url_path_join
from jupyterlab.labapp import LabApp
from nbconvert.preprocessors import Preprocessor
from tornado.web import Finish
from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue

from .widget import update_outputs

_NEWS = "@jupyterlab/apputils-extension:announcements"


def serve(arguments: list[str]) -> None:
    """Run JupyterLab. The additions follow the user's settings, and so replace none of them."""
    server = LabApp.initialize_server(arguments)  # type: ignore[no-untyped-call]
    notebooks = url_path_join(server.base_url, r"api/contents(?P<path>/.+\.ipynb)")
    server.web_app.add_handlers(".*$", [(notebooks, NotebookHandler)])
    _add_preprocessor(server.config)
    _add_page_hook(server)
    server.start()


def _add_preprocessor(config: Config) -> None:
    """An exporter's own list takes the place of the common one, so each list gets it."""
    own = [name for name in config if name.endswith("Exporter") and "preprocessors" in config[name]]
    for name in {"Exporter", *own}:
        theirs = config[name].preprocessors
        if isinstance(theirs, LazyConfigValue):  # it is not set, or was set by append()
            theirs.append(BoardPictures)
        else:
            config[name].preprocessors = [*theirs, BoardPictures]


def _add_page_hook(server: Any) -> None:
    settings = server.web_app.settings
    their_hook = settings.get("page_config_hook") or (lambda _, config: config)

    def configure_page(handler: Any, config: dict[str, Any]) -> Any:
        uri, tree = handler.request.uri, url_path_join(server.base_url, "lab/tree/")
        if uri.startswith(tree) and "Mobi" in handler.request.headers.get("User-Agent", ""):
            simple = url_path_join(server.base_url, "doc/workspaces/phone/tree/")
            handler.redirect(simple + uri.removeprefix(tree))
            raise Finish
        disabled = {*config.get("disabledExtensions", ()), _NEWS}
        return their_hook(handler, config | {"disabledExtensions": sorted(disabled)})

    settings["page_config_hook"] = configure_page


class NotebookHandler(ContentsHandler):
    """Jupyter's own handler, which on sending a notebook brings its boards up to date."""

    _has_kernel: bool | None = None

    async def prepare(self, **options: Any) -> None:
        """Find out whether the notebook's kernel is running."""
        await super().prepare(**options)
        if self.request.method == "GET":
            path = self.path_kwargs["path"].strip("/")
            self._has_kernel = await self.settings["session_manager"].session_exists(path=path)

    def finish(self, chunk: Any = None, **options: Any) -> Any:
        """Send the reply."""
        if self._has_kernel is not None and self.get_status() == 200 and chunk:
            try:
                model = json.loads(chunk)
                folder = Path(self.settings["server_root_dir"], model["path"]).expanduser().parent
                notebook = model["content"] if model["type"] == "notebook" else None
                if notebook and update_outputs(notebook, folder.resolve(), self._is_running):
                    chunk = json.dumps(model)
            except Exception:  # the notebook must open, whatever its outputs hold
                self.log.exception("pyramid-widget left a notebook's outputs as they were")
        return super().finish(chunk, **options)

    def _is_running(self, process: int) -> bool:
        return bool(self._has_kernel and psutil.pid_exists(process))


class BoardPictures(Preprocessor):
    """Gives an export each board's last position."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        """Update the boards in the exporter's own copy of a notebook."""
        try:
            update_outputs(nb, Path(resources["metadata"]["path"]).resolve(), lambda _: False)
        except Exception:  # as above
            self.log.exception("pyramid-widget left a notebook's outputs as they were")
        return nb, resources


if __name__ == "__main__":
    serve(sys.argv[1:])
