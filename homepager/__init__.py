"""Collects researchers' homepages. The names below are the whole public API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from homepager.api import Collection, Event, HomepagerError, Row

__all__ = ["Collection", "Event", "HomepagerError", "Row"]


def __getattr__(name: str) -> object:
    # Late, so that `homepager --help` does not wait for the database's libraries.
    if name not in __all__:
        raise AttributeError(f"module 'homepager' has no attribute {name!r}")
    from homepager import api

    return getattr(api, name)
