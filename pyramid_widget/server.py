"""The Jupyter server extension that the ``pyramid-widget`` command turns on for its own server.

A notebook that is opened after its kernel has gone gets pictures and advice in place of widgets
that could only show an error. The file itself is left as it is. JupyterLab's news pop-up, which
would lie over the board, is off for this server alone.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import psutil
from jupyter_core.utils import ensure_async

from .widget import revive

_NEWS = "@jupyterlab/apputils-extension:announcements"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    _revive_notebooks(server)
    settings = server.web_app.settings
    theirs = settings.get("page_config_hook") or (lambda _, config: config)

    def without_news(handler: Any, config: dict[str, Any]) -> Any:
        disabled = {*config.get("disabledExtensions", ()), _NEWS}
        return theirs(handler, config | {"disabledExtensions": sorted(disabled)})

    settings["page_config_hook"] = without_news


def _revive_notebooks(server: Any) -> None:
    # Wrapping the manager's method, and not replacing its class, keeps one that the user chose.
    read = server.contents_manager.get

    async def get(path: str, *args: Any, **kwargs: Any) -> Any:
        model = await ensure_async(read(path, *args, **kwargs))
        if model["type"] == "notebook" and model.get("content"):
            folder = (Path(server.root_dir) / model["path"]).parent.resolve()
            has_kernel = await server.session_manager.session_exists(path=model["path"])
            try:
                revive(model["content"], folder, has_kernel, psutil.pid_exists)
            except Exception:  # the notebook must open, whatever its outputs hold
                server.log.exception("pyramid-widget left the outputs of %s as they were", path)
        return model

    server.contents_manager.get = get
