"""Where a page stands in its site's tree, going by its URL."""

import re
from collections.abc import Sequence
from os.path import commonprefix
from typing import Literal

Place = Literal["site top", "user's top", "directory entry", "index file", "file", "user's file"]

_LANGUAGE = "(?:english|japanese|eng?|jpn?|ja|e|j)"
_USER_DIRECTORY = re.compile(r"/(?:~|(?:users?|homes?|u)/)([^/]+)", re.I)
_INDEX = r"(?:\w?index|home|main|top|welcome|default)[\w.-]*"
_INDEX_FILE = re.compile(rf"/{_INDEX}$", re.I)
# What may follow a top's folder in the URL of that top, or of its twin in another language.
_STILL_THE_TOP = re.compile(rf"(?:/{_LANGUAGE})?(?:/(?:{_INDEX})?)?", re.I)
_LANGUAGE_MARK = re.compile(
    rf"[/_.-]{_LANGUAGE}(?=[/.]|$)|(?<=index)[ej]\b|\b[ej](?=index)|[?&]lang\w*=\w+"
)
_ENDING = re.compile(r"(?:/index)?(?:\.[a-z]{3,5})?/?$")


def shared_folder(paths: Sequence[str]) -> str:
    """The folder that holds a whole site, such as `/lab`. One page shows no such folder."""
    folder = commonprefix(paths).rpartition("/")[0]  # noqa: RUF071
    return "" if len(paths) < 2 or _USER_DIRECTORY.search(folder) else folder


def place_of(path: str, root: str, *, is_entry: bool, has_query: bool) -> Place:
    user = _USER_DIRECTORY.search(path)
    if not has_query:
        if _STILL_THE_TOP.fullmatch(path, len(root)):
            return "site top"
        if user and (
            _STILL_THE_TOP.fullmatch(path, user.end())
            or path[user.end() :].partition(".")[0] == f"/{user[1]}"
        ):
            return "user's top"
    if user:
        return "user's file"
    if is_entry:
        return "directory entry"
    return "index file" if _INDEX_FILE.search(path) else "file"


def without_language(key: str) -> str:
    """The same for a page and its translation, as in `/en/staff/` and `/staff/index_j.html`."""
    path = "/" + key.partition("/")[2].lower()
    return _ENDING.sub("", _LANGUAGE_MARK.sub("", path), count=1)
