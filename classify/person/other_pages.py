"""Links to the same person's other homepages: translations, personal sites, official profiles."""

import re

from homepager.classify.person.identifiers import SERVICE_HINT
from homepager.classify.person.names import plain_words
from homepager.filtering.page import Page
from homepager.filtering.site import Site
from homepager.filtering.urls import key_of, path_of, site_of

LANGUAGE_SWITCH = re.compile(
    r"\W*(?:(?:go )?to |(?:home ?)?page in |in )?"
    r"(?:(?P<en>english|eng?|英語?)|(?P<ja>japanese|j[ap]|jpn|日本語|日|和文))"
    r"(?: ?(?:version|page|site|ver\.?|版|の?ページ|サイト)(?:はこちら|へ)?)?"
    r"(?: ?[(/] ?(?:japanese|english|日本語|英語))?\W*",
    re.I,
)
_LANGUAGE_MARK = re.compile(
    r"(?<![a-z])(?:e|j|en|ja|jp|eng|jpn|english|japanese|lang)(?![a-z])|(?<![a-z])[je]?index[je]?"
    r"|\.(?:s?html?|php)\b"
)
_OWN_SITE = re.compile(
    r"\W*(?:(?:visit|view|see) )?(?:(?:my|his|her) )?(?:new )?"
    r"(?:(?P<said>(?:personal|official|faculty|university|institutional|departmental|staff|full)"
    r" (?:academic )?(?:home ?page|web ?(?:site|page)|site|page|profile)"
    r"|個人の?(?:ホームページ|ウェブサイト|web ?サイト|サイト|ページ|hp)|研究者総覧|教員(?:紹介|情報)ページ)"
    r"|home ?page|web ?(?:site|page)?|url|ホームページ|ウェブサイト|hp)\W*",
    re.I,
)
_NOT_A_HOMEPAGE = re.compile(
    r"(?:^|\.)(?:twitter|x|facebook|instagram|linkedin|youtube|github|gitlab|medium|researchgate"
    r"|academia|bsky|flickr|wikipedia|semanticscholar|scopus|arxiv|doi|amazon|note|qiita)\.\w+$"
)
_FILE = re.compile(r"\.(?:pdf|docx?|pptx?|ps|gz|zip|jpe?g|png|gif)$", re.I)


def find_translations(site: Site, entry: int) -> tuple[str, ...]:
    page = site.pages[entry]
    offered = [
        url
        for language, url in page.translations
        if language.partition("-")[0] not in (page.language, "x")
    ]
    for url, anchor in zip(page.links, page.anchors, strict=True):
        if 0 < len(anchor) <= 30 and LANGUAGE_SWITCH.fullmatch(anchor):
            offered.append(url)
    return _distinct(page, [url for url in offered if _translates(site, entry, url)])


def find_own_sites(site: Site, entry: int, names: list[str], opening: list[str]) -> tuple[str, ...]:
    page = site.pages[entry]
    words = [word for name in names for word in plain_words(name) if len(word) > 3]
    after_label = {
        line for label, line in zip(opening, opening[1:], strict=False) if _label_of(label)
    }
    offered = []
    for url, anchor in zip(page.links, page.anchors, strict=True):
        label = _label_of(anchor)
        if not label and anchor not in after_label:
            continue
        if SERVICE_HINT.search(url) or _NOT_A_HOMEPAGE.search(site_of(url)) or _FILE.search(url):
            continue
        # A bare "Website" may be a lab's or a project's, unless the URL is a person's.
        is_personal = "/~" in url or any(word in url.lower() for word in words)
        if label and label["said"]:
            is_personal = is_personal or site.link_counts[url] <= 2
        if is_personal and not _is_above(page, url):
            offered.append(url)
    return _distinct(page, offered)


def _label_of(text: str) -> re.Match[str] | None:
    return _OWN_SITE.fullmatch(text) if 0 < len(text) <= 40 else None


def _is_above(page: Page, url: str) -> bool:
    return key_of(page.url).startswith(key_of(url) + "/")


def _translates(site: Site, entry: int, url: str) -> bool:
    """A site-wide switch leads every page to the other language's top page: not a translation."""
    page = site.pages[entry]
    if _FILE.search(path_of(url)) or SERVICE_HINT.search(url):
        return False
    ours, theirs = _without_language(page.url), _without_language(url)
    if ours == theirs or (
        abs(len(ours) - len(theirs)) == 1 and {ours, theirs} & _marked(ours, theirs)
    ):
        return True
    return (
        site_of(url) == site.name
        and site.link_counts[url] <= 2
        and bool(theirs)
        and not _is_above(page, url)
    )


def _marked(*stems: str) -> set[str]:
    """Spellings with a language's initial run into the file name, as in cvj.html."""
    return {form for stem in stems for mark in "je" for form in (stem + mark, mark + stem)}


def _without_language(url: str) -> str:
    return re.sub(r"[\W_]+", "", _LANGUAGE_MARK.sub("", url.split("/", 3)[3].lower()))


def _distinct(page: Page, urls: list[str]) -> tuple[str, ...]:
    by_key = {key_of(url): url for url in reversed(urls)}
    by_key.pop(key_of(page.url), None)
    return tuple(sorted(by_key.values()))
