"""Chooses, among the names on a page, that of the person whom it is about."""

from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import unquote

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.names.name import script_of
from homepager.filtering.language.text import plain_words
from homepager.filtering.markup import Markup
from homepager.filtering.page import Page
from homepager.filtering.site import Site
from homepager.records.names.matching import same_name
from homepager.records.names.mentions import Mention, find_mentions
from homepager.records.names.rare import rare_name
from homepager.records.person.record import Found
from homepager.records.person.translations import stem_of

# A title or first heading is enough alone. A line of text needs support.
_ENOUGH = 1.9
_LINES_READ = 150
_PAGES_OF_A_TEMPLATE = 4


@dataclass(frozen=True, slots=True)
class _Candidate:
    found: Found
    support: float
    # The support, less a penalty if the name is the whole site's: that of a lab's head, say.
    rank: float


def find_names(site: Site, entry: int, opening: list[str], markup: Markup) -> list[Found]:
    """The leading form first, then the form in the other script if the page gives one."""
    page, lexicon = site.pages[entry], site.lexicons[entry]
    people: list[list[Mention]] = []
    mentions = list(find_mentions(page, opening, markup, lexicon))
    for mention in _without_stale(mentions, _address(site, page)):
        known = next((group for group in people if same_name(group[0].name, mention.name)), None)
        if known is None:
            people.append([mention])
        else:
            known.append(mention)
    text = "\n".join(page.lines[:_LINES_READ])
    candidates = sorted(
        (_weigh(site, page, lexicon, text, each) for each in people), key=lambda c: -c.rank
    )
    best = next((each for each in candidates if each.support >= _ENOUGH), None)
    if best is None:
        return [rare] if (rare := rare_name(page, lexicon)) else []
    chosen = [best.found]
    lines = [page.title, *opening]
    for other in candidates:
        if script_of(other.found.value) != script_of(best.found.value) and (
            other.rank >= _ENOUGH or _side_by_side(best.found.value, other.found.value, lines)
        ):
            chosen.append(other.found)
            break
    if page.language in ("zh", "ko"):
        # No other field would hold the name in the page's own script.
        return sorted(chosen, key=lambda found: script_of(found.value) == "latin")
    # What the reader sees leads. The title only breaks a tie.
    shown = "".join([*opening, page.title]).lower().replace(" ", "")
    return sorted(
        chosen, key=lambda f: shown.find(f.value.lower().replace(" ", "")) % (len(shown) + 1)
    )


def _address(site: Site, page: Page) -> str:
    """The part of the URL that may spell the person's name."""
    if not stem_of(page.url, site):
        return site.name
    return "".join(plain_words(unquote(page.url.split("/", 3)[3])))


def _without_stale(mentions: list[Mention], address: str) -> list[Mention]:
    """A page copied from a colleague's keeps their name where no reader sees it."""

    def is_in_address(name: str) -> bool:
        return any(len(word) > 3 and word[:6] in address for word in plain_words(name))

    heading = next((each.name for each in mentions if each.source == "heading"), "")
    titled = [each.name for each in mentions if each.source == "title"]
    if not is_in_address(heading) or any(
        is_in_address(name) or same_name(name, heading) for name in titled
    ):
        return mentions
    if script_of(heading) not in map(script_of, titled):
        return mentions
    return [
        each
        for each in mentions
        if each.source in ("heading", "text") or same_name(each.name, heading)
    ]


def _weigh(
    site: Site, page: Page, lexicon: Lexicon, text: str, mentions: list[Mention]
) -> _Candidate:
    """Each kind of place counts once, and the URL counts as one more."""
    strongest: dict[str, float] = {}
    for mention in mentions:
        strongest[mention.source] = max(mention.weight, strongest.get(mention.source, 0))
    spelled = min(mentions, key=_spelling_preference)
    name = spelled.name
    particles = lexicon.plain("names.particles")
    words = [word for word in plain_words(name) if len(word) > 2 and word not in particles]
    support = sum(strongest.values())
    path = stem_of(page.url, site)
    address = _address(site, page)
    support += min(2, sum(word[:6] in address for word in words))
    if text.count(name.split()[-1]) > 2 or text.count(name.split()[0]) > 2:
        support += 0.5
    if not any(
        script_of(mention.name) != "latin" or mention.name.islower() for mention in mentions
    ):
        # A word that the page also writes in lower case is a common noun, or else a user name.
        support -= 1.5 * sum(f" {word} " in text and word not in address for word in words)
    penalty = 0.0
    if path:
        top = int(site.graph.entry[0])
        top_title = site.pages[top].title if top >= 0 else ""
        if page.title == top_title:
            support -= strongest.get("title", 0)
        if name in top_title or _is_in_template(site, page, name):
            penalty = 2
    return _Candidate(Found(name, spelled.source), support, support - penalty)


def _spelling_preference(mention: Mention) -> tuple[bool, bool, bool]:
    """A title is often made from the URL, and loses accents and particles that the heading has."""
    name = mention.name
    return name.islower() or name.isupper(), " " not in name, mention.source != "heading"


def _is_in_template(site: Site, page: Page, name: str) -> bool:
    lines = [name, *(text for _, text in page.headings[:2] if name in text)]
    return any(site.line_counts[line] > _PAGES_OF_A_TEMPLATE for line in lines)


def _side_by_side(a: str, b: str, lines: list[str]) -> bool:
    return any(a in pair and b in pair for pair in map(" ".join, pairwise(lines)))
