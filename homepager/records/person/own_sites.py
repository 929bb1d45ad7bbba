"""Links that a page offers as the same person's personal site or official profile."""

import re
from functools import lru_cache
from itertools import pairwise

from homepager.filtering.site import Site
from homepager.filtering.urls import site_of
from homepager.records.names.finder import plain_words
from homepager.records.person.identifiers import is_at_a_service
from homepager.records.person.translations import is_above, is_file

_LABEL = re.compile(
    r"\W*(?:(?:visit|view|see) )?(?:(?:my|his|her) )?(?:new )?"
    r"(?:(?P<personal>(?:personal|official|faculty|university|institutional|staff|full)"
    r" (?:academic )?(?:home ?page|web ?(?:site|page)|site|page|profile)"
    r"|個人の?(?:ホームページ|ウェブサイト|web ?サイト|サイト|ページ|hp)|研究者総覧)"
    r"|home ?page|web ?(?:site|page)?|\w+ profile|url:|ホームページ|ウェブサイト|hp)\W*",
    re.I,
)
_NOT_A_HOMEPAGE = re.compile(
    r"(?:^|\.)(?:twitter|x|facebook|instagram|linkedin|youtube|github|gitlab|medium|researchgate"
    r"|academia|bsky|flickr|wikipedia|semanticscholar|scopus|arxiv|doi|amazon|note|qiita|acm"
    r"|publons|webofscience|researcherid|stackoverflow|ssrn|repec|goodreads)\.(?:com|org|net|edu|app)$"
)
_GROUP = re.compile(r"labs?\b|group|project|team\b")
# A link that more pages have is the site's, not the person's.
_PAGES_SHARING_A_LINK = 3


def find_own_sites(site: Site, entry: int, names: list[str], opening: list[str]) -> list[str]:
    page = site.pages[entry]
    words = [word for name in names for word in plain_words(name) if len(word) > 3]
    # "Website:" followed by the URL as the link's text.
    labelled = {
        line: label
        for text, line in pairwise(opening)
        if "." in line and (label := _label_of(text))
    }
    offered = []
    for url, anchor in zip(page.links, page.anchors, strict=True):
        label = _label_of(anchor) or labelled.get(anchor)
        if not label or not _could_be_homepage(url):
            continue
        if is_above(url, page.url) or is_above(page.url, url):
            continue
        # A bare "Website" may be a lab's or a project's, unless the URL is a person's.
        has_name = any(word in url.lower() for word in words) and not _GROUP.search(url)
        is_rare = site.link_counts[url] <= _PAGES_SHARING_A_LINK
        is_account = "/~" in url and anchor in opening and not _GROUP.search(url)
        if has_name or (is_rare and (label["personal"] or is_account)):
            offered.append(url)
    return offered


@lru_cache(maxsize=2**12)
def _label_of(text: str) -> re.Match[str] | None:
    return _LABEL.fullmatch(text) if 0 < len(text) <= 40 else None


def _could_be_homepage(url: str) -> bool:
    return not (is_at_a_service(url) or _NOT_A_HOMEPAGE.search(site_of(url)) or is_file(url))
