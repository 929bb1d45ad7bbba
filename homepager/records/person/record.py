"""The fields of one researcher, as the collection stores them."""

from dataclasses import dataclass

import msgspec

# Most senior first.
RANKS = (
    "professor",
    "emeritus",
    "associate professor",
    "assistant professor",
    "lecturer",
    "researcher",
    "postdoc",
    "doctoral student",
    "student",
    "staff",
)

# Where an identifier leads, by service.
PROFILE_URLS = {
    "orcid": "https://orcid.org/{}",
    "google_scholar": "https://scholar.google.com/citations?user={}",
    "dblp": "https://dblp.org/pid/{}",
    "researchmap": "https://researchmap.jp/{}",
    "kaken": "https://nrid.nii.ac.jp/nrid/10000{}",
    "scopus": "https://www.scopus.com/authid/detail.uri?authorId={}",
    "lattes": "http://lattes.cnpq.br/{}",
    "idhal": "https://cv.hal.science/{}",
    "wos": "https://www.webofscience.com/wos/author/record/{}",
}


@dataclass(frozen=True, slots=True)
class Found:
    """A field's value and the place that gave it."""

    value: str
    source: str


class Person(msgspec.Struct, frozen=True):
    """A field is empty unless the pages state it."""

    # The form that the page leads with, in any script.
    name: str | None = None
    name_ja: str | None = None
    name_latin: str | None = None
    position: str | None = None
    affiliation: str | None = None
    # By service, as in PROFILE_URLS.
    identifiers: dict[str, str] = {}
    # Where each filled field was found.
    sources: dict[str, str] = {}
    # URLs of this page in another language.
    translations: tuple[str, ...] = ()
    # URLs that the page offers as the same person's personal site or official profile.
    own_sites: tuple[str, ...] = ()
    department: str | None = None
    # One of RANKS.
    rank: str | None = None
    # None in what an earlier release stored.
    former: bool | None = None
    # The person's own sites that the page links to, crawled or not.
    websites: tuple[str, ...] = ()
    # From the registry or a seed file. No page gives it.
    ror: str | None = None
    # Keys of the pages on other sites that it links to, in case one links back.
    links: tuple[str, ...] = ()
    # Identifiers, as `service value`, that a page of another name carries too.
    disputed: tuple[str, ...] = ()
