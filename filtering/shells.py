"""Tells a shell, which leaves its content to scripts, from a page that merely has scripts."""

import re
from collections.abc import Iterable
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Around the content, with the names that pages had for these before HTML did.
SURROUNDINGS = (
    "header,nav,footer,aside,[role=banner],[role=navigation],[role=contentinfo],"
    "#header,#footer,#nav,#menu,#sidebar,.header,.footer,.navbar,.menu,.sidebar,"
    ".site-header,.site-footer,.breadcrumb,.breadcrumbs"
)

_MAIN = "main,[role=main]"
# Where the common frameworks put an application.
_MOUNTS = (
    "#root,#app,#__next,#__nuxt,#___gatsby,#svelte,app-root,router-view,[ng-view],[ui-view],"
    "[data-reactroot]"
)
_LEAST_TEXT = 20
# No header is longer, outside its menus.
_LONGEST_SHELL = 1_500
_ABOUT_SCRIPTS = re.compile(r"javascript|loading|please wait|skip to", re.I)


def is_shell(tree: LexborHTMLParser, lines: Iterable[str], text_length: int) -> bool:
    """For a page with scripts. The tree must be without them."""
    if _is_nothing(lines):
        return True
    if text_length > _LONGEST_SHELL or not tree.body:
        return False
    middle = (tree.css_first(_MAIN) or tree.body).clone()
    has_mount = any(_is_nothing(_lines(node)) for node in middle.css(_MOUNTS))
    for node in reversed(middle.css(f"{SURROUNDINGS},h1,noscript")):
        if node.mem_id != middle.mem_id:
            node.decompose()
    if has_mount:
        return sum(map(len, _lines(middle))) < 10 * _LEAST_TEXT
    return _is_nothing(_lines(middle)) and not middle.css_first("a[href],form,embed,object,video")


def _lines(node: LexborNode) -> list[str]:
    return node.text(separator="\n", strip=True).split("\n")


def _is_nothing(lines: Iterable[str]) -> bool:
    lengths = (len(line) for line in lines if not _ABOUT_SCRIPTS.search(line[:200]))
    return all(total < _LEAST_TEXT for total in accumulate(lengths))
