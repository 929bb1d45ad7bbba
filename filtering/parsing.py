"""HTML to `Page`."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from operator import attrgetter
from urllib.parse import quote

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from homepager.errors import BlockedError, PageLimitError
from homepager.filtering.directives import NAMES, directives
from homepager.filtering.fetch import BLOCKED, RENDERED_BY
from homepager.filtering.language.identification import language_of
from homepager.filtering.language.text import decode_page, one_line
from homepager.filtering.markup import Markup, read_markup
from homepager.filtering.matcher import Matcher
from homepager.filtering.nesting import check_nesting
from homepager.filtering.notices import SHORT_TEXT, is_block, refresh_target, script_targets
from homepager.filtering.page import Page
from homepager.filtering.shells import is_shell
from homepager.filtering.urls import (
    ANY_BASE,
    PAGE_SUFFIXES,
    WEB_SCHEMES,
    origin_of,
    resolve,
    site_of,
    without_route,
)
from homepager.settings import limits

_BREAK = "\x01"
_NOT_TEXT = ["script", "style", "template", "svg", "title", "iframe", "noembed", "noframes"]
_META_KEPT = frozenset(
    {"author", "description", "generator", "keywords", "og:site_name", "og:title", "og:type"}
)
# Empty comments and numbered markers, left by tools, would split a text segment in two.
_MARKER = re.compile(r"<!(?:[A-Za-z]+\d+|-- ?--)>")
_IS_ELEMENT = attrgetter("is_element_node")
# The relations of <link> that name pages. An alternate counts only with `hreflang`.
_PAGE_RELATIONS = frozenset(
    [
        "next",
        "prev",
        "previous",
        "first",
        "last",
        "up",
        "start",
        "top",
        "index",
        "contents",
        "toc",
        "chapter",
        "section",
        "subsection",
        "appendix",
        "author",
        "me",
        "canonical",
    ]
)
# A page with more does not only forward.
_FEW_LINKS = 8
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def parse_page(
    url: str, body: bytes | str, matcher: Matcher, headers: Mapping[str, str] = {}
) -> Page:
    """`url` must be normalised, and `headers` in lower case. Raises PageLimitError for no page."""
    encoding, html = (
        ("utf-8", body)
        if isinstance(body, str)
        else decode_page(body, headers.get("content-type", ""), url)
    )
    html = _MARKER.sub("", html)
    check_nesting(html)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    root = tree.root
    assert root is not None

    meta, robots, refresh_value = _read_meta(tree)
    asked = directives(headers.get("x-robots-tag", "") + robots)
    base = base_of(tree, url)

    def resolved(hrefs: Iterable[str | None]) -> tuple[str, ...]:
        urls = (resolve(base, _with_query_in(encoding, href)) for href in hrefs if href is not None)
        return tuple(dict.fromkeys(filter(None, urls)))

    scripts = tree.tags("script")
    json_ld = tuple(s.text_lexbor() for s in scripts if "ld+json" in s.attrs.sget("type"))
    titles = [node for node in tree.tags("title") if node.parent and node.parent.tag != "svg"]
    title = one_line(titles[0].text())[:500] if titles else ""
    frames = resolved(
        node.attrs.get("src") for name in ("frame", "iframe") for node in tree.tags(name)
    )
    refreshes = resolved([refresh_target(refresh_value or headers.get("refresh", ""))])
    related = resolved(
        node.attrs.get("href") for node in tree.css("link[rel]") if _names_page(node)
    )
    if "<option" in html or "<OPTION" in html:
        # A menu that goes to the chosen page.
        values = (node.attrs.sget("value") for node in tree.css("select[onchange] option"))
        related += resolved(each for each in values if "/" in each or each.endswith(PAGE_SUFFIXES))
    microdata = _read_microdata(tree) if "itemscope" in html else ()
    translations = _read_translations(tree, base) if "hreflang" in html else ()
    code = [node.text_lexbor() for node in scripts[:20]]

    tree.strip_tags(_NOT_TEXT, recursive=True)
    lines = _pieces(_text_of(root))
    menu_lines = _pieces(_BREAK.join(map(_text_of, tree.css("nav,footer"))))
    in_menu = set(menu_lines)
    main_text = "\n".join([line for line in lines if line not in in_menu] if in_menu else lines)
    images = tree.tags("img")
    alts = _pieces(_BREAK.join(node.attrs.sget("alt") for node in images))
    anchors, nofollow, mail_links = _read_links(tree, base, encoding)
    refresh = refreshes[0] if refreshes else None
    if is_block(title, main_text) and not _leads_into_its_site(url, anchors):
        raise BlockedError(BLOCKED)
    if len(anchors) <= _FEW_LINKS and len(main_text) < SHORT_TEXT:
        onload = tree.body.attrs.sget("onload") if tree.body else ""
        forwards = resolved(script_targets([*code, onload]))
        related += forwards
        # On a page with links of its own, the script may be a button's.
        if forwards and anchors.keys() <= set(forwards):
            refresh = refresh or forwards[0]
    for target in (*frames, refresh):
        if target:
            anchors.setdefault(target, "")
    if "nofollow" in asked:
        nofollow, related = tuple(anchors), ()

    headings = _read_headings(tree)
    has_code = len(scripts) > len(json_ld)
    is_empty = bool(scripts or microdata) and not refresh and is_shell(tree, lines, len(main_text))
    # With a frame, its page shows the content, unless it is a counter's.
    is_empty = is_empty and not any(site_of(each) == site_of(url) for each in frames)
    if is_empty and (markup := read_markup(json_ld, microdata)).is_profile:
        stated = _pieces(_BREAK.join(_statements(markup)))
        lines, main_text = (*stated, *lines), "\n".join([*stated, main_text])
        headings = ((1, _tidy(markup.name)), *((2, heading) for heading, _ in markup.sections))
        title = title if markup.name in title else markup.name[:500]
        anchors |= {each: "" for each in resolved(markup.urls) if each not in anchors}

    bits = matcher.line_bits([*lines, " | ".join([" ".join(title.split()), *alts])])
    declared = root.attrs.sget("lang").lower().partition("-")[0]
    return Page(
        url=url,
        title=title,
        language=language_of(f"{title}\n{main_text[:3000]}", declared, site_of(url)),
        lines=lines,
        line_bits=tuple(bits[:-1]),
        other_bits=bits[-1],
        menu_lines=tuple(dict.fromkeys(menu_lines)),
        headings=headings,
        alts=alts,
        links=tuple(anchors),
        anchors=tuple(anchors.values()),
        nofollow_links=nofollow,
        frames=frames,
        refresh=refresh,
        translations=translations,
        meta=meta,
        json_ld=json_ld,
        microdata=microdata,
        layout=_read_layout(tree.body),
        mail_links=mail_links,
        images=len(images),
        forms=len(tree.tags("form")),
        noindex="noindex" in asked,
        needs_script=has_code and is_empty,
        text_hash=hashlib.blake2b(f"{title}\n{main_text}".encode(), digest_size=12).hexdigest(),
        text_length=len(main_text),
        related_links=related,
        is_rendered=bool(headers.get(RENDERED_BY)),
    )


def base_of(tree: LexborHTMLParser, url: str) -> str:
    node = next((node for node in tree.tags("base") if node.attrs.get("href")), None)
    return without_route((node and resolve(url, node.attrs.sget("href"))) or url)


def is_nofollow(tree: LexborHTMLParser, robots_header: str) -> bool:
    return "nofollow" in directives(robots_header + _read_meta(tree)[1])


def _statements(markup: Markup) -> list[str]:
    """As a profile would show them."""
    sections = (line for heading, lines in markup.sections for line in (heading, *lines))
    return [markup.name, markup.position, markup.affiliation, *sections]


def _leads_into_its_site(url: str, links: Iterable[str]) -> bool:
    """A check links to its vendor, to itself, and at most to a page of help."""
    return sum(link != url and site_of(link) == site_of(url) for link in links) > 1


def _names_page(link: LexborNode) -> bool:
    relations = link.attrs.sget("rel").lower().split()
    return not _PAGE_RELATIONS.isdisjoint(relations) or "hreflang" in link.attrs


def _with_query_in(encoding: str, href: str) -> str:
    """A browser sends a path in UTF-8, but a query in its page's encoding."""
    if href.isascii() or encoding.startswith("utf"):
        return href
    path, mark, query = href.partition("?")
    escape = partial(quote, encoding=encoding, errors="xmlcharrefreplace")
    return path + mark + _NOT_ASCII.sub(lambda found: escape(found[0], safe=""), query)


def _tidy(text: str) -> str:
    return " ".join((text if text.isascii() else unicodedata.normalize("NFKC", text)).split())


def _text_of(node: LexborNode) -> str:
    return node.text(separator=_BREAK, skip_empty=True)


def _pieces(text: str) -> tuple[str, ...]:
    return tuple(
        [
            piece if piece.isascii() and "  " not in piece and piece.isprintable() else _tidy(piece)
            for piece in map(str.strip, text.split(_BREAK))
            if piece
        ]
    )


def _read_meta(tree: LexborHTMLParser) -> tuple[dict[str, str], str, str]:
    kept, robots, refresh = {}, "", ""
    for node in tree.tags("meta"):
        attributes = node.attrs
        name = (attributes.get("name") or attributes.sget("property")).lower()
        if name in _META_KEPT:
            kept[name] = _tidy(attributes.sget("content"))[:500]
        elif name in NAMES:
            robots += "\n" + attributes.sget("content")
        elif not name and attributes.sget("http-equiv").lower() == "refresh":
            refresh = refresh or attributes.sget("content")
    return kept, robots, refresh


def _read_links(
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
            anchors[url] = _tidy(node.text_lexbor())[:200] or _picture_text(node)
        if not (rel := attributes.get("rel")) or "nofollow" not in rel.lower():
            followed.add(url)
    nofollow = () if len(followed) == len(anchors) else tuple(sorted(anchors.keys() - followed))
    return anchors, nofollow, mail_links


def _picture_text(link: LexborNode) -> str:
    child = next(link.iter(), link)
    alt = child.attrs.get("alt") if child.is_element_node else None
    return _tidy(alt or link.attrs.sget("title"))[:200]


def _read_headings(tree: LexborHTMLParser) -> tuple[tuple[int, str], ...]:
    nodes = tree.css("h1,h2,h3,h4")[:200]
    headings = ((int(str(n.tag)[1]), _tidy(n.text(separator=" "))[:300]) for n in nodes)
    return tuple(heading for heading in headings if heading[1])


def _read_translations(tree: LexborHTMLParser, base: str) -> tuple[tuple[str, str], ...]:
    return tuple(
        (node.attrs.sget("hreflang").lower(), url)
        for node in tree.css("link[hreflang],a[hreflang]")[:50]
        if (url := resolve(base, node.attrs.sget("href")))
    )


def _read_microdata(tree: LexborHTMLParser) -> tuple[tuple[str, str, str], ...]:
    found = []
    for node in tree.css("[itemprop]")[:300]:
        item = node.parent
        while item is not None and item.is_element_node and "itemscope" not in item.attrs:
            item = item.parent
        if item is None or not item.is_element_node:
            continue
        kind = item.attrs.sget("itemtype").rpartition("/")[2]
        if kind in ("Person", "ProfilePage"):
            value = node.attrs.get("content") or node.text(separator=" ")
            if not value.strip() and (inner := node.css_first("[itemprop=name][content]")):
                value = inner.attrs.sget("content")
            found.append((kind, node.attrs.sget("itemprop"), _tidy(value)[:200]))
    return tuple(found)


def _read_layout(body: LexborNode | None) -> tuple[str, ...]:
    level = [body] if body else []
    nodes = level.copy()
    for _ in range(4):
        parents, level = level, []
        for parent in parents:
            level += islice(filter(_IS_ELEMENT, parent.iter()), min(6, 12 - len(level)))
            if len(level) == 12:
                break
        nodes += level
    names = [node.attrs.get("class") or node.id or "" for node in nodes]
    return tuple(sorted(set(" ".join(names).lower().split()))[:60])
