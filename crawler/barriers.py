"""Answers that are no failure, and yet keep the crawler from a site's people."""

import re

from selectolax.lexbor import LexborHTMLParser

from homepager.crawler.archive.capture import Capture
from homepager.crawler.directories import is_a_list
from homepager.crawler.fetch.browser.lists import asks_for_more, is_a_name
from homepager.crawler.fetch.browser.signs import is_directory, lacks_list, lists_people
from homepager.filtering.fetch import SIGN_IN, UNREAD_FORM, Fetch
from homepager.filtering.html.notices import SHORT_TEXT
from homepager.filtering.html.shells import SURROUNDINGS
from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.text import decode_page
from homepager.filtering.page import Page
from homepager.filtering.urls import site_of

NOFOLLOW = f"{UNREAD_FORM}asks robots not to follow its links"
PAGED_BY_FORM = f"{UNREAD_FORM}turns its pages by a form, which we do not submit"
UNUSED_MENU = f"{UNREAD_FORM}shows nobody, and has a menu that we cannot work"

_SIGN_IN_URL = re.compile(
    r"[/._-](?:(?:web)?log[_-]?[io]n|sign[_-]?in|sso|idp|saml2?|shibboleth|o?auth2?)(?![a-z])", re.I
)
_SUBMITTERS = (
    "form :is(button:not([type=button]),input[type=submit],a[href*=__doPostBack]):not([disabled])"
)
_PASSWORD = re.compile(rb"""<input\b[^<>]*\btype=["']?password""", re.I)


def barrier_on(capture: Capture, page: Page, lexicon: Lexicon) -> str:
    if page.forms and page.text_length < SHORT_TEXT and _PASSWORD.search(capture.body):
        # A sign-in page at its own URL stands in for no other.
        return "" if _is_for_signing_in(page.url) else SIGN_IN
    if page.nofollow_links and _has_nofollow_people(page, lexicon):
        return NOFOLLOW
    if page.is_rendered or not is_directory(page, lexicon):
        return ""
    if page.forms and lists_people(page, lexicon):
        return PAGED_BY_FORM if _is_paged_by_form(capture, lexicon) else ""
    return UNUSED_MENU if _has_unused_menu(capture, page, lexicon) else ""


def leads_to_sign_in(fetch: Fetch) -> bool:
    return _is_for_signing_in(fetch.location or "") and not _is_for_signing_in(fetch.url)


def _has_nofollow_people(page: Page, lexicon: Lexicon) -> bool:
    anchors, site = dict(zip(page.links, page.anchors, strict=True)), site_of(page.url)
    own = (anchors[url] for url in page.nofollow_links if site_of(url) == site)
    return is_a_list(each for each in own if is_a_name(each, lexicon))


def _is_paged_by_form(capture: Capture, lexicon: Lexicon) -> bool:
    buttons = _content(capture).css(_SUBMITTERS)
    labels = (node.text(strip=True) or node.attrs.sget("value") for node in buttons)
    # ASP.NET names its pager's numbers so.
    return b"Page$" in capture.body or any(asks_for_more(each, lexicon) for each in labels)


def _has_unused_menu(capture: Capture, page: Page, lexicon: Lexicon) -> bool:
    """A menu that we can work gives related links, and a result page may well show nobody."""
    choices = set(page.related_links) - {page.url, *(url for _, url in page.translations)}
    if len(choices) > 1 or "?" in page.url or not lacks_list(page, lexicon):
        return False
    content = _content(capture)
    # Beside a text box, it may be the site's own search.
    takes_text = content.css_first("input[type=text],input[type=search]")
    return not takes_text and len(content.css("option,input[type=checkbox]")) > 1


def _content(capture: Capture) -> LexborHTMLParser:
    tree = LexborHTMLParser(
        decode_page(capture.body, capture.header("content-type"), capture.url)[1]
    )
    for node in reversed(tree.css(f"body :is({SURROUNDINGS})")):
        node.decompose()
    return tree


def _is_for_signing_in(url: str) -> bool:
    return bool(_SIGN_IN_URL.search(url.partition("?")[0]))
