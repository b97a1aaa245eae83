"""``progress_bar`` is in ``messages``."""

from .messages import progress_bar as progress_bar
