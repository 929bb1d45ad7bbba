"""Everything that later stages need from a page, so that it is parsed only once."""

import hashlib
import re
from functools import lru_cache, reduce
from operator import or_
from zlib import crc32

import msgspec

from homepager.filtering.language.lexicon import Lexicon, lexicon_for
from homepager.filtering.urls import site_of
from homepager.settings.language import Language


class Page(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Text is in NFKC, but for `title`. The crawl state stores this: only append fields."""

    url: str
    title: str
    language: str
    # The text between any two tags, in document order. Short ones are the tagged segments.
    lines: tuple[str, ...]
    # The bit-vector of each line, and of the title and alt texts together.
    line_bits: tuple[int, ...]
    other_bits: int
    # Lines that are inside <nav> or <footer>.
    menu_lines: tuple[str, ...]
    # (level, text) of <h1> to <h4>.
    headings: tuple[tuple[int, str], ...]
    alts: tuple[str, ...]
    # Distinct URLs on any site, frames and the refresh target included, and their anchor texts.
    links: tuple[str, ...]
    anchors: tuple[str, ...]
    nofollow_links: tuple[str, ...]
    frames: tuple[str, ...]
    refresh: str | None
    # (language, URL) of declared translations.
    translations: tuple[tuple[str, str], ...]
    # Chosen <meta> values by name or property, and JSON-LD blocks as written.
    meta: dict[str, str]
    json_ld: tuple[str, ...]
    # (item type, property, value) of microdata about a Person or ProfilePage.
    microdata: tuple[tuple[str, str, str], ...]
    # Class and id names near the top of the tree: equal for the pages of one template.
    layout: tuple[str, ...]
    mail_links: int
    images: int
    forms: int
    noindex: bool
    needs_script: bool
    # A hash of the title and the text outside menus, and that text's length.
    text_hash: str
    text_length: int
    # Pages named by <link>, a forwarding script or a form. They are fetched, but no neighbours.
    related_links: tuple[str, ...] = ()
    is_rendered: bool = False

    def lexicon(self, languages: tuple[Language, ...]) -> Lexicon:
        """By the page alone. `Site.lexicons` also asks the site, for a page in another language."""
        return lexicon_for(languages, self.language == "zh")

    @property
    def bits(self) -> int:
        return reduce(or_, set(self.line_bits), self.other_bits)

    @property
    def version(self) -> str:
        """Differs between two fetches if the page has changed in a way that matters."""
        site = f"//{site_of(self.url)}/"
        # Identifiers and own sites are read from these, which the text does not show.
        unseen = [url for url in self.links if site not in url.replace("//www.", "//", 1)]
        packed = msgspec.msgpack.encode((unseen, self.json_ld, self.microdata, self.translations))
        shown = self.text_hash + ("!" if self.noindex else "") + (self.refresh or "")[-60:]
        return f"{shown} {crc32(packed):08x}"


@lru_cache(maxsize=1024)
def template_of(layout: tuple[str, ...]) -> str:
    """Names with digits, such as `page-id-12`, are the page's own."""
    names = " ".join([name for name in layout if not re.search(r"\d", name)])
    return hashlib.blake2b(names.encode(), digest_size=6).hexdigest() if names else ""


def is_same_version(stored: str, version: str) -> bool:
    """Versions that release 90a97d9 stored end before the space."""
    return stored in (version, version.rpartition(" ")[0])


def is_noindex(version: str) -> bool:
    return version[24:25] == "!"
