"""The Python API: reads a collection, also while a crawl writes to it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

from homepager.collection.database import Database
from homepager.collection.exports.rows import Event, Row, read_feed, read_rows
from homepager.console.status import status_data
from homepager.errors import HomepagerError
from homepager.settings.options import load_options

__all__ = ["Collection", "Event", "HomepagerError", "Row"]

_VERDICTS = ("positive", "uncertain", "negative", "all")


class Collection:
    """A collection in a folder or, with `store`, on PostgreSQL."""

    def __init__(
        self, directory: str | os.PathLike[str] = "homepages", *, store: str | None = None
    ) -> None:
        folder = Path(directory)
        self._database = Database(folder, load_options(folder, store=store).store)

    def rows(
        self, verdict: Literal["positive", "uncertain", "negative", "all"] = "positive"
    ) -> Iterator[Row]:
        """What `homepager export` prints."""
        return read_rows(self._database, _checked(verdict))

    def events(
        self,
        verdict: Literal["positive", "uncertain", "all"] = "positive",
        *,
        cursor: int = 0,
        follow: bool = False,
    ) -> Iterator[Event]:
        """The feed from after `cursor`. With `follow`, it waits for more and never ends."""
        return read_feed(self._database, _checked(verdict), cursor, follow=follow)

    def status(self) -> dict[str, Any]:
        """What `homepager status --json` prints."""
        with self._database.reading() as connection:
            return status_data(connection)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _checked(verdict: str) -> str:
    if verdict not in _VERDICTS:
        raise HomepagerError(f"The verdict must be one of {', '.join(_VERDICTS)}, not {verdict!r}.")
    return verdict
