"""HTML to `Page`."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from operator import attrgetter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from homepager.errors import BlockedError
from homepager.filtering.fetch import BLOCKED, RENDERED_BY
from homepager.filtering.html.directives import NAMES, directives
from homepager.filtering.html.lines import as_lines, lines_in, tidy
from homepager.filtering.html.links import (
    base_of,
    header_hrefs,
    read_links,
    read_translations,
    related_hrefs,
    resolve_all,
)
from homepager.filtering.html.nesting import check_nesting
from homepager.filtering.html.notices import SHORT_TEXT, is_block, refresh_target, script_targets
from homepager.filtering.html.shells import is_shell
from homepager.filtering.language.identification import language_of
from homepager.filtering.language.text import decode_page, one_line
from homepager.filtering.markup import Markup, read_markup
from homepager.filtering.matcher import Matcher
from homepager.filtering.page import Page
from homepager.filtering.urls import (
    site_of,
)

_NOT_TEXT = ["script", "style", "template", "svg", "title", "iframe", "noembed", "noframes"]
_META_KEPT = frozenset(
    {"author", "description", "generator", "keywords", "og:site_name", "og:title", "og:type"}
)
# Empty comments and numbered markers, left by tools, would split a text segment in two.
_MARKER = re.compile(r"<!(?:[A-Za-z]+\d+|-- ?--)>")
_IS_ELEMENT = attrgetter("is_element_node")
# A page with more does not only forward.
_FEW_LINKS = 8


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
    resolved = partial(resolve_all, base, encoding)

    scripts = tree.tags("script")
    json_ld = tuple(s.text_lexbor() for s in scripts if "ld+json" in s.attrs.sget("type"))
    titles = [node for node in tree.tags("title") if node.parent and node.parent.tag != "svg"]
    title = one_line(titles[0].text())[:500] if titles else ""
    frames = resolved(
        node.attrs.get("src") for name in ("frame", "iframe") for node in tree.tags(name)
    )
    refreshes = resolved([refresh_target(refresh_value or headers.get("refresh", ""))])
    related = resolved([*related_hrefs(tree), *header_hrefs(headers.get("link", ""))])
    microdata = _read_microdata(tree) if "itemscope" in html else ()
    translations = read_translations(tree, base) if "hreflang" in html else ()
    code = [node.text_lexbor() for node in scripts[:20]]

    tree.strip_tags(_NOT_TEXT, recursive=True)
    lines = lines_in([root])
    menu_lines = lines_in(tree.css("nav,footer"))
    in_menu = set(menu_lines)
    main_text = "\n".join([line for line in lines if line not in in_menu] if in_menu else lines)
    images = tree.tags("img")
    alts = as_lines(node.attrs.sget("alt") for node in images)
    anchors, nofollow, mail_links = read_links(tree, base, encoding)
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
        stated = as_lines(_statements(markup))
        lines, main_text = (*stated, *lines), "\n".join([*stated, main_text])
        headings = ((1, tidy(markup.name)), *((2, heading) for heading, _ in markup.sections))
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


def is_nofollow(tree: LexborHTMLParser, robots_header: str) -> bool:
    return "nofollow" in directives(robots_header + _read_meta(tree)[1])


def _statements(markup: Markup) -> list[str]:
    """As a profile would show them."""
    sections = (line for heading, lines in markup.sections for line in (heading, *lines))
    return [markup.name, markup.position, markup.affiliation, *sections]


def _leads_into_its_site(url: str, links: Iterable[str]) -> bool:
    """A check links to its vendor, to itself, and at most to a page of help."""
    return sum(link != url and site_of(link) == site_of(url) for link in links) > 1


def _read_meta(tree: LexborHTMLParser) -> tuple[dict[str, str], str, str]:
    kept, robots, refresh = {}, "", ""
    for node in tree.tags("meta"):
        attributes = node.attrs
        header = attributes.sget("http-equiv").lower()
        name = (attributes.get("name") or attributes.sget("property")).lower()
        if name in _META_KEPT:
            kept[name] = tidy(attributes.sget("content"))[:500]
        elif header == "x-robots-tag" or not NAMES.isdisjoint(name.replace(",", " ").split()):
            robots += "\n" + attributes.sget("content")
        elif not name and header == "refresh":
            refresh = refresh or attributes.sget("content")
    return kept, robots, refresh


def _read_headings(tree: LexborHTMLParser) -> tuple[tuple[int, str], ...]:
    nodes = tree.css("h1,h2,h3,h4")[:200]
    headings = ((int(str(n.tag)[1]), tidy(n.text(separator=" "))[:300]) for n in nodes)
    return tuple(heading for heading in headings if heading[1])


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
            found.append((kind, node.attrs.sget("itemprop"), tidy(value)[:200]))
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
