"""A page's versions in other languages."""

import re

from homepager.filtering.site import Site
from homepager.filtering.urls import key_of, site_of, target_of

LANGUAGE_SWITCH = re.compile(
    r"\W*(?:(?:go )?to |(?:home ?)?page in |in )?"
    r"(?:english|eng?|英語?|japanese|j[ap]|jpn|日本語|日|和文)"
    r"(?: ?(?:version|(?:home ?)?page|site|ver\.?|版|の?ページ|サイト)(?:はこちら|へ)?)*"
    r"(?: ?[(/] ?(?:japanese|english|日本語|英語))?\W*",
    re.I,
)
_LANGUAGE_MARK = re.compile(
    r"(?<![a-z])(?:e|j|en|ja|jp|eng|jpn|english|japanese|lang|[je]?(?:index|home|top)[je]?)(?![a-z])"
    r"|\.(?:s?html?|php)\b"
)
_FILE = re.compile(r"\.(?:pdf|docx?|pptx?|ps|gz|zip|jpe?g|png|gif)$", re.I)
# A switch that more pages share leads to the other language's top page.
_PAGES_SHARING_A_SWITCH = 2


def find_translations(site: Site, entry: int) -> list[str]:
    page = site.pages[entry]
    declared = [
        url for tag, url in page.translations if tag.partition("-")[0] not in (page.language, "x")
    ]
    switches = [
        url
        for url, anchor in zip(page.links, page.anchors, strict=True)
        if 0 < len(anchor) <= 30 and LANGUAGE_SWITCH.fullmatch(anchor) and not is_file(url)
    ]
    offered = [*declared, *(url for url in switches if site_of(url) == site.name)]
    offered = [url for url in offered if site.number_of[url] != entry]
    return [url for url in offered if _differs_only_in_language(url, page.url)] or [
        url
        for url in offered[:1]
        if stem_of(url)
        and not is_above(url, page.url)
        and site.link_counts[url] <= _PAGES_SHARING_A_SWITCH
    ]


def stem_of(url: str) -> str:
    """The letters of the path and query, less the marks by which translations differ."""
    return re.sub(r"[\W_]+", "", _LANGUAGE_MARK.sub("", target_of(url).lower()))


def is_file(url: str) -> bool:
    return bool(_FILE.search(url))


def is_above(url: str, page_url: str) -> bool:
    return key_of(page_url).startswith(key_of(url) + "/")


def _differs_only_in_language(a: str, b: str) -> bool:
    short, long = sorted((stem_of(a), stem_of(b)), key=len)
    # A language's initial may run into the file name, as in cvj.html.
    return long in (short, f"{short}j", f"{short}e")
