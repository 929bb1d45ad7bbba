"""Errors that are the user's to mend. Each message is one sentence that names the cause."""

from typing import Literal


class HomepagerError(Exception):
    """Bad input, or a resource that is missing or out of reach."""


class MissingExtraError(HomepagerError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs an extra: in homepager's clone, pip install '.[{extra}]'."
        )


class OutageError(HomepagerError):
    """A server or the disk failed. Nothing stored is lost, and the work can be resumed."""


class DamagedFileError(HomepagerError):
    def __init__(self, folder: str, name: str) -> None:
        super().__init__(folder, name)
        self.name = name

    def __str__(self) -> str:
        return f"The collection's WARC file {'/'.join(self.args)} is missing or damaged."


class PageLimitError(Exception):
    """A page is past a stated limit. The message is the reason that `status` lists."""

    outcome: Literal["skipped", "failed"] = "skipped"


class BlockedError(PageLimitError):
    """The site sent a check against robots in place of the page."""

    outcome = "failed"
