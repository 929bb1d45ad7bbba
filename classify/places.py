"""Where a page stands in its site's tree, going by its URL."""

import re
from typing import Literal

from homepager.filtering.urls import path_of

Place = Literal["site top", "user's top", "directory entry", "index file", "file", "user's file"]

_USER_DIRECTORY = re.compile(r"/(?:~|(?:users?|homes?|u)/)[^/]+", re.I)
_INDEX = r"(?:\w?index|home|main|top|welcome|default)[\w.-]*"
_INDEX_FILE = re.compile(rf"/{_INDEX}$", re.I)
# What may follow a top's folder in the URL of that top, or of its twin in another language.
_STILL_THE_TOP = re.compile(rf"(?:/(?:en|ja|jp|e|j|english|japanese))?(?:/(?:{_INDEX})?)?", re.I)


def place_of(url: str, *, is_entry: bool) -> Place:
    path = path_of(url)
    user = _USER_DIRECTORY.search(path)
    if "?" not in url:
        if _STILL_THE_TOP.fullmatch(path):
            return "site top"
        if user and _STILL_THE_TOP.fullmatch(path, user.end()):
            return "user's top"
    if user:
        return "user's file"
    if is_entry:
        return "directory entry"
    return "index file" if _INDEX_FILE.search(path) else "file"
