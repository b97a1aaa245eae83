"""What the tests in ``tests`` and the examples in the package's docstrings both need."""

import pytest

from pyramid_widget.pickles import HOMES


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """doctest finds an example only where ``__module__`` names the file that holds it."""
    for thing, home in HOMES.items():
        thing.__module__ = home
    try:
        return (yield)
    finally:
        for thing in HOMES:
            thing.__module__ = "pyramid_widget"
