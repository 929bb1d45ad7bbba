"""Terms that describe a page's place in its site and the build of its text, not its words.

Counts are given in steps, so that a linear model can bend them.
"""

import re
import unicodedata
from urllib.parse import unquote

from homepager.classify.names import name_parts
from homepager.classify.reading import Reading
from homepager.filtering.urls import path_of

_USER_DIRECTORY = re.compile(r"/(?:~|(?:users?|homes?|people|u|staff|members?)/)[^/]+", re.I)
_PRONOUNS = {
    "first person": frozenset({"i", "my", "me", "私"}),
    "third person": frozenset({"he", "she", "his", "her"}),
    "plural person": frozenset({"we", "our", "us"}),
    "second person": frozenset({"you", "your"}),
}


def shape(reading: Reading, number: int) -> list[str]:
    page, graph = reading.site.pages[number], reading.site.graph
    directory = graph.directory[number]
    place = "file"
    if graph.entry[directory] == number:
        place = "directory entry" if directory else "site top"
    terms = [place, f"{place} at depth {min(graph.depth[directory], 5)}"]
    if user := _USER_DIRECTORY.search(path := path_of(page.url)):
        below = path[user.end() :].count("/") - 1
        terms.append(f"{place} {min(max(below, 0), 2)} below a user's directory")
    for name, counts in reading.link_tallies.items():
        terms.append(f"{name}: {_step(counts[number])}")
    terms += (
        f"mail links: {_step(page.mail_links)}",
        f"images: {_step(page.images)}",
        f"headings: {_step(len(reading.headings[number]))}",
        f"hundreds of characters: {_step(page.text_length // 100)}",
        f"words in own title: {min(len(reading.titles[number][0].split()), 8)}",
    )
    flags = {
        "query": "?" in page.url,
        "frames": page.frames,
        "form": page.forms,
        "schema.org Person": page.microdata or any('"Person"' in text for text in page.json_ld),
    }
    terms += (flag for flag, present in flags.items() if present)
    if kind := page.meta.get("og:type"):
        terms.append(f"og:type {kind.lower()[:20]}")
    naming = _naming(reading, number)
    return terms + naming + [f"{term}, {place}" for term in naming]


def text_shape(reading: Reading, number: int) -> list[str]:
    body, name = reading.body(number), reading.names[number]
    terms = [f"own words: {_step(len(body.words) // 10)}0"]
    for person, pronouns in _PRONOUNS.items():
        terms.append(f"{person}: {_step(sum(map(pronouns.__contains__, body.words)))}")
    short = [line for line in body.lines[:200] if len(line) < 40]
    terms.append(f"lines that are names: {_step(sum(map(bool, map(name_parts, set(short)))))}")
    if any(map(name_parts, body.lines[:3])):
        terms.append("opens with a name")
    if name:
        text = "\n".join(body.lines[:300]).lower()
        mentions = max(map(text.count, name.parts))
        terms.append(f"mentions of the name in the {name.place}: {_step(mentions)}")
    return terms


def _naming(reading: Reading, number: int) -> list[str]:
    """Whom the page is titled after, and where else that name turns up."""
    page, name = reading.site.pages[number], reading.names[number]
    anchors = reading.anchors_in[number]
    terms = ["linked by a name"] if any(map(name_parts, anchors)) else []
    if name is None:
        return [*terms, "no name"]
    *folders, last = unquote(reading.site.keys[number]).lower().split("/")
    headings = reading.headings[number]
    echoes = {
        "the URL's end": last,
        "the URL's folder": folders[-1] if folders else "",
        "the first heading": headings[0] if headings else "",
        "a link to it": " ".join(anchors),
        "a picture's text": " ".join(page.alts[:20]),
        "the site title": reading.titles[number][1],
    }
    parts = [_plain(part)[:5] for part in name.parts if len(part) > 2 or not part.isascii()]
    terms.append(f"name in the {name.place}")
    for where, text in echoes.items():
        text = _plain(text)
        if any(part in text for part in parts):
            terms.append(f"name in the {name.place} and {where}")
    return terms


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))


def _step(count: int) -> int:
    """The count rounded down to a power of two, and at most 128."""
    return min(1 << count.bit_length() >> 1, 128)
