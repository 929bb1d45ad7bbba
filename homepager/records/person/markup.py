"""What a page's JSON-LD or microdata says about a person."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from homepager.filtering.language.text import one_line
from homepager.filtering.page import Page

# The keys under which a page's subject is found. An `author` is someone else as often as not.
_SUBJECT_KEYS = ("@graph", "mainEntity", "about")
_DEEPEST = 4


@dataclass(frozen=True, slots=True)
class Markup:
    source: str = ""
    name: str = ""
    position: str = ""
    affiliation: str = ""
    urls: tuple[str, ...] = ()


def read_markup(page: Page) -> Markup:
    """Empty unless the markup describes exactly one person."""
    people = {
        _text(item.get("name")): item
        for block in page.json_ld
        if "Person" in block
        for item in _people(_decoded(block), _DEEPEST)
    }
    if len(people) == 1:
        ((name, item),) = people.items()
        return Markup(
            "json-ld",
            name or f"{_text(item.get('givenName'))} {_text(item.get('familyName'))}".strip(),
            _text(item.get("jobTitle")),
            _text(item.get("affiliation")) or _text(item.get("worksFor")),
            tuple(u for u in _listed(item.get("sameAs")) if isinstance(u, str)),
        )
    stated = [(key, value) for kind, key, value in page.microdata if kind == "Person" and value]
    if len({value for key, value in stated if key == "name"}) != 1:
        return Markup()
    first = dict(reversed(stated))
    affiliation = first.get("affiliation") or first.get("worksFor", "")
    return Markup("microdata", first["name"], first.get("jobTitle", ""), affiliation)


def _decoded(block: str) -> object:
    try:
        return msgspec.json.decode(block)
    except (msgspec.DecodeError, RecursionError):
        return None


def _people(node: object, depth: int) -> Iterator[dict[str, object]]:
    for item in _listed(node):
        if not isinstance(item, dict):
            continue
        if "Person" in _listed(item.get("@type")):
            yield item
        elif depth:
            for key in _SUBJECT_KEYS:
                yield from _people(item.get(key), depth - 1)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str:
    """A value may be a string, a thing with a name, or a list of either."""
    first = next(iter(_listed(value)), None)
    if isinstance(first, dict):
        first = first.get("name")
    return one_line(first) if isinstance(first, str) else ""
