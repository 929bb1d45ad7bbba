"""Gathers the fields of the person whom a document is about."""

import re
from collections.abc import Sequence
from itertools import islice

from homepager.filtering.language.names.name import script_of
from homepager.filtering.language.names.reader import names_in
from homepager.filtering.markup import Markup, read_markup
from homepager.filtering.page import Page
from homepager.filtering.site import Site
from homepager.filtering.urls import key_of
from homepager.records.names.matching import same_name
from homepager.records.names.subject import find_names
from homepager.records.person.appointment import find_affiliation, find_position, statements_about
from homepager.records.person.identifiers import component_links, own_identifiers, service_links
from homepager.records.person.own_sites import find_own_sites
from homepager.records.person.record import Found, Person
from homepager.records.person.translations import find_translations

_OPENING_LINES = 40
_LONGEST_FIELD = 120
_CONTACT_DETAIL = re.compile(r"@|[\[({]at[\])}]|\d[\d ().-]{5,}\d", re.I)


def describe(site: Site, entry: int, members: Sequence[int]) -> Person:
    """`members` are the numbers of the document's pages, with or without the entry page."""
    page, lexicon = site.pages[entry], site.lexicons[entry]
    opening = _opening(page)
    markup = read_markup(page.json_ld, page.microdata)
    found_names = find_names(site, entry, opening, markup)
    names = [found.value for found in found_names]
    if not any(
        same_name(theirs, ours) for theirs in names_in(markup.name, lexicon) for ours in names
    ):
        # A lab's template describes its head on every member's page.
        markup = Markup()

    statements = statements_about(names, opening, lexicon)
    position = _stated(markup.position, markup) or find_position(names, statements, lexicon)
    affiliation = _stated(markup.affiliation, markup) or find_affiliation(
        site, entry, statements, has_position=position is not None
    )
    by_script = {script_of(found.value): found for found in found_names}
    fields = {
        "name_ja": None if lexicon.is_chinese else by_script.get("han"),
        "name_latin": by_script.get("latin"),
        "name": found_names[0] if found_names else None,
        "position": position,
        "affiliation": affiliation,
    }
    values = {field: found.value for field, found in fields.items() if found}
    sources = {field: found.source for field, found in fields.items() if found}

    identifiers: dict[str, str] = {}
    for source, links in (
        (markup.source, [(url, "") for url in markup.urls]),
        ("link", service_links(site, entry, names)),
        ("link", component_links(site, entry, members, names)),
    ):
        for service, value in own_identifiers(links, names, lexicon).items():
            if service not in identifiers:
                identifiers[service], sources[service] = value, source

    own_sites = find_own_sites(site, entry, names, opening)
    return Person(
        name=values.get("name"),
        name_ja=values.get("name_ja"),
        name_latin=values.get("name_latin"),
        position=values.get("position"),
        affiliation=values.get("affiliation"),
        identifiers=identifiers,
        sources=sources,
        translations=_other_pages(site, [entry], find_translations(site, entry)),
        own_sites=_other_pages(site, [entry, *members], own_sites),
    )


def _opening(page: Page) -> list[str]:
    """The first lines outside menus."""
    menu = set(page.menu_lines)
    return list(islice((line for line in page.lines if line not in menu), _OPENING_LINES))


def _stated(value: str, markup: Markup) -> Found | None:
    if not value or len(value) > _LONGEST_FIELD or _CONTACT_DETAIL.search(value):
        return None
    return Found(value, markup.source)


def _other_pages(site: Site, known: Sequence[int], urls: list[str]) -> tuple[str, ...]:
    """One URL for each page that is not among the `known` ones."""
    by_key = {key_of(url): url for url in reversed(urls) if site.number_of[url] not in known}
    return tuple(sorted(by_key.values()))
