"""The URLs that a page leads to."""

import re
from collections.abc import Iterable
from functools import partial
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from homepager.errors import PageLimitError
from homepager.filtering.html.lines import tidy
from homepager.filtering.urls import (
    ANY_BASE,
    PAGE_SUFFIXES,
    WEB_SCHEMES,
    origin_of,
    resolve,
    without_route,
)
from homepager.settings import limits

# The relations of <link> that name pages. An alternate counts only with `hreflang`.
_PAGE_RELATIONS = frozenset(
    {"next", "prev", "previous", "first", "last", "up", "start", "top", "index", "contents", "toc"}
    | {"chapter", "section", "subsection", "appendix", "author", "me", "canonical"}
)
# A whole quoted name of a page, as in `window.open('lee.html')`.
_QUOTED_PAGE = re.compile(
    rf"""[(=]\s*["']([^\s"'?]+(?:{"|".join(map(re.escape, PAGE_SUFFIXES))})(?:\?[^\s"']*)?)"""
    r"""["']\s*(?![\s+])"""
)
_HEADER_LINK = re.compile(r"""<([^<>]*)>[^<>]*?\brel\s*=\s*["']?([\w ]*)""", re.I)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def base_of(tree: LexborHTMLParser, url: str) -> str:
    node = next((node for node in tree.tags("base") if node.attrs.get("href")), None)
    return without_route((node and resolve(url, node.attrs.sget("href"))) or url)


def resolve_all(base: str, encoding: str, hrefs: Iterable[str | None]) -> tuple[str, ...]:
    urls = (resolve(base, _with_query_in(encoding, href)) for href in hrefs if href is not None)
    return tuple(dict.fromkeys(filter(None, urls)))


def read_links(
    tree: LexborHTMLParser, base: str, encoding: str
) -> tuple[dict[str, str], tuple[str, ...], int]:
    nodes = tree.css("a[href],area[href]")
    if len(nodes) > limits.LINKS_PER_PAGE:
        raise PageLimitError(f"more than {limits.LINKS_PER_PAGE:,} links")
    # Resolving against as little of the base as matters lets pages share cached results.
    top = origin_of(base) + "/"
    directory = base[: base.partition("?")[0].rindex("/") + 1]
    anchors: dict[str, str] = {}
    followed = set()
    mail_links = 0
    for node in nodes:
        attributes = node.attributes
        href, _, fragment = (attributes.get("href") or "").partition("#")
        if fragment[:1] in ("/", "!"):
            href = resolve(base, f"{_with_query_in(encoding, href)}#{fragment}") or ""
            href = href if href != base else ""
        if not (href := href.strip()):
            continue
        href = href if href.isascii() else _with_query_in(encoding, href)
        if href[0] == "/":
            url = resolve(top, href)
        elif href.startswith(WEB_SCHEMES):
            url = resolve(ANY_BASE, href)
        elif href[:7].lower() == "mailto:":
            mail_links += 1
            continue
        else:
            url = resolve(base if href[0] == "?" else directory, href)
        if url is None:
            continue
        if not anchors.get(url):
            anchors[url] = tidy(node.text_lexbor())[:200] or _picture_text(node)
        if not (rel := attributes.get("rel")) or "nofollow" not in rel.lower():
            followed.add(url)
    nofollow = () if len(followed) == len(anchors) else tuple(sorted(anchors.keys() - followed))
    return anchors, nofollow, mail_links


def related_hrefs(tree: LexborHTMLParser) -> list[str | None]:
    """Of each <link>, <object>, pop-up link and jump menu that names a page."""
    hrefs = [node.attrs.get("href") for node in tree.tags("link") if _names_page(node)]
    for node in tree.css("a[onclick],a[href^='javascript:' i]"):
        if "nofollow" not in node.attrs.sget("rel").lower():
            hrefs += _QUOTED_PAGE.findall(f"{node.attrs.sget('href')};{node.attrs.sget('onclick')}")
    embedded = (node.attrs.sget("data") for node in tree.tags("object"))
    hrefs += [each for each in embedded if each.partition("?")[0].endswith(PAGE_SUFFIXES)]
    options = tree.css("select[onchange] option") if tree.tags("select") else ()
    values = (node.attrs.sget("value") for node in options)
    return hrefs + [each for each in values if "/" in each or each.endswith(PAGE_SUFFIXES)]


def header_hrefs(link_header: str) -> list[str]:
    """A server may say there what a <link> would."""
    found = _HEADER_LINK.findall(link_header)
    return [href for href, rel in found if not _PAGE_RELATIONS.isdisjoint(rel.lower().split())]


def read_translations(tree: LexborHTMLParser, base: str) -> tuple[tuple[str, str], ...]:
    return tuple(
        (node.attrs.sget("hreflang").lower(), url)
        for node in tree.css("link[hreflang],a[hreflang]")[:50]
        if (url := resolve(base, node.attrs.sget("href")))
    )


def _names_page(link: LexborNode) -> bool:
    attributes = link.attrs
    relations = attributes.sget("rel").lower().split()
    is_translation = "rel" in attributes and "hreflang" in attributes
    return is_translation or not _PAGE_RELATIONS.isdisjoint(relations)


def _with_query_in(encoding: str, href: str) -> str:
    """A browser sends a path in UTF-8, but a query in its page's encoding."""
    if href.isascii() or encoding.startswith("utf"):
        return href
    path, mark, query = href.partition("?")
    escape = partial(quote, encoding=encoding, errors="xmlcharrefreplace")
    return path + mark + _NOT_ASCII.sub(lambda found: escape(found[0], safe=""), query)


def _picture_text(link: LexborNode) -> str:
    child = next(link.iter(), link)
    alt = child.attrs.get("alt") if child.is_element_node else None
    return tidy(alt or link.attrs.sget("title"))[:200]
