"""Errors that are the user's to mend. Each message is one sentence that names the cause."""


class HomepagerError(Exception):
    """Bad input, or a resource that is missing or out of reach."""


class MissingExtraError(HomepagerError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs an extra: in homepager's clone, pip install '.[{extra}]'."
        )


class OutageError(HomepagerError):
    """A server or the disk failed. Nothing stored is lost, and the work can be resumed."""


class PageLimitError(Exception):
    """A page is past a stated limit. The message is the reason that `status` lists."""
