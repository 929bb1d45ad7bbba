"""Which pages `--render auto` gives to the browser. A page that merely has scripts is none."""

import re
from typing import Literal

from selectolax.lexbor import LexborHTMLParser

from homepager.crawler.archive.capture import Capture
from homepager.crawler.directories import (
    LEAST_PEOPLE,
    LONGEST_LABEL,
    is_a_list,
    last_step,
    own_title,
)
from homepager.crawler.fetch.browser.lists import asks_for_more, is_a_name
from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.text import decode_page
from homepager.filtering.page import Page
from homepager.filtering.urls import site_of

Sign = Literal["route", "shell", "missing list", "partial list", ""]

_SCRIPT = re.compile(rb"<script(?![^<>]*ld\+json)|onclick=", re.I)
_SCRIPTED_ROW = re.compile(rb"<(?:tr|td|li|div)\s[^<>]*(?:onclick|data-href|data-url)=", re.I)
_ENDLESS_OR_HYDRATED = re.compile(
    r"""(?:class|id)=["']?[^"'>]*(?:infinite|endless|sentinel|load-?_?more)|__NEXT_DATA__|__next_f"""
    r"|__NUXT__|data-server-rendered|ng-version",
    re.I,
)
_BUTTONS = (
    "button,input[type=button],[role=button],a:not([href]),a[href='#'],a[href^='javascript:']"
)
_LONGEST_APOLOGY = 300
# A directory with more text than this holds its list, though with no links.
_LONGEST_INTRODUCTION = 3_000


def sign_of(capture: Capture, page: Page, lexicon: Lexicon) -> Sign:
    if "#" in capture.url:
        return "route"
    if page.needs_script:
        return "shell"
    if page.refresh or not is_directory(page, lexicon) or not _SCRIPT.search(capture.body):
        return ""
    if lists_people(page, lexicon):
        return "partial list" if _may_go_on(capture, lexicon) else ""
    has_rows = len(_SCRIPTED_ROW.findall(capture.body)) >= LEAST_PEOPLE
    return "missing list" if has_rows or not _shows_the_way(page, lexicon) else ""


def is_directory(page: Page, lexicon: Lexicon) -> bool:
    """By its heading, its title or the end of its path: "Our people", but not "Faculty of Law"."""
    end = last_step(page.url).partition(".")[0]
    labels = [own_title(page), *(text for _, text in page.headings[:1])]
    people = lexicon.matcher("links.people", "links.no list", "links.elsewhere")
    return people.covering(end) == 1 or any(
        people.bits(label) == 1 and people.bits(" ".join(label.split()[-2:]))
        for label in labels
        if len(label) <= LONGEST_LABEL
    )


def lacks_list(page: Page, lexicon: Lexicon) -> bool:
    is_bare = is_directory(page, lexicon) and not lists_people(page, lexicon)
    return is_bare and not _shows_the_way(page, lexicon)


def is_thin(page: Page, lexicon: Lexicon) -> bool:
    """As an application is when it shows only that something went wrong."""
    is_short = page.text_length < _LONGEST_APOLOGY
    return is_short and not (lists_people(page, lexicon) or _shows_the_way(page, lexicon))


def lists_people(page: Page, lexicon: Lexicon) -> bool:
    return is_a_list(anchor for anchor in page.anchors if anchor and is_a_name(anchor, lexicon))


def _may_go_on(capture: Capture, lexicon: Lexicon) -> bool:
    html = decode_page(capture.body, capture.header("content-type"), capture.url)[1]
    buttons = LexborHTMLParser(html).css(_BUTTONS)
    labels = (node.text(strip=True) or node.attrs.sget("value") for node in buttons)
    return any(asks_for_more(label, lexicon) for label in labels) or bool(
        _ENDLESS_OR_HYDRATED.search(html)
    )


def _shows_the_way(page: Page, lexicon: Lexicon) -> bool:
    """Whether it is a person's page, has its list as text, or leads to lists or form results."""
    menu, site = set(page.menu_lines), site_of(page.url)
    here = page.url.partition("?")[0].removesuffix("/")
    below = [
        url
        for url, anchor in zip(page.links, page.anchors, strict=True)
        if url.startswith(f"{here}/") and url != f"{here}/" and anchor not in menu
    ]
    results = [url for url in page.related_links if "?" in url and site_of(url) == site]
    names = (line for line in page.lines if line not in menu and is_a_name(line, lexicon))
    return (
        page.text_length > _LONGEST_INTRODUCTION
        or len(below) + len(results) >= LEAST_PEOPLE
        or any(is_a_name(text, lexicon) for _, text in page.headings[:3])
        or is_a_list(names)
    )
