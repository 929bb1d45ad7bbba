"""The waiting URLs of each page, such as `/a`, `/a/` and `/a/index.html`. One will do at first."""

from homepager.filtering.urls import key_of

# So many redirects that add a slash, and no page without one, make it the site's habit.
_HABIT = 5


class Spellings:
    def __init__(self) -> None:
        self._by_key: dict[str, list[str]] = {}
        self._slashes_added = 0
        self._has_bare_pages = False

    def add(self, url: str) -> None:
        self._by_key.setdefault(key_of(url), []).append(url)

    def of(self, key: str) -> list[str]:
        """The least likely to be redirected comes first."""
        return sorted(
            self._by_key.get(key, ()), key=lambda url: (not url.endswith("/"), _is_bare(url))
        )

    def take(self, key: str) -> list[str]:
        return self._by_key.pop(key, [])

    def note(self, url: str, location: str | None, *, is_page: bool) -> None:
        self._slashes_added += location == f"{url}/"
        self._has_bare_pages |= is_page and _is_bare(url)

    def foreseen(self, url: str) -> str:
        """Where the site will redirect it to, going by its habit."""
        is_habit = self._slashes_added >= _HABIT and not self._has_bare_pages
        return f"{url}/" if is_habit and _is_bare(url) else url


def _is_bare(url: str) -> bool:
    """It ends in a name with no suffix, slash, query or route."""
    name = url.rpartition("/")[2]
    return bool(name) and "." not in name and "?" not in url and "#" not in url
