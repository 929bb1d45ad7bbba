"""Which answers of a visit are not believed yet. An outage is not a departure."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from urllib.parse import unquote

from homepager.collection.fetches.freshness import Doubt, Known, revise
from homepager.filtering.fetch import Fetch
from homepager.filtering.urls import address_of, key_of, path_of, site_of

STAND_IN = "one notice stands in for the site's pages"

_LEAST_PAGES_OF_AN_OUTAGE = 3


def revise_all(
    before: Mapping[str, Known],
    visit: Sequence[Fetch],
    homepages: Collection[str],
    lost: Collection[str] = (),
) -> dict[str, Known]:
    """By address. `lost` are the keys of the homepages that believing the visit would cost."""
    last = {address_of(fetch.url): fetch for fetch in visit if fetch.outcome != "left"}
    stored = {a: fetch for a, fetch in last.items() if a in before and before[a].segment}
    doubts: dict[str, Doubt] = dict.fromkeys(_to_blame(stored, homepages, lost), "replaced")
    doubts |= dict.fromkeys(_moving(stored, homepages), "moving")
    outage = _alike(before, stored, last.values()) | _site_wide(stored, homepages, doubts)
    known = dict(before)
    for fetch in visit:
        address = address_of(fetch.url)
        if address in outage:
            fetch = Fetch(fetch.url, "failed", fetch.at, STAND_IN)
        known[address] = revise(
            known.get(address) or Known.of(fetch.url), fetch, doubts.get(address)
        )
    return known


def _to_blame(
    stored: Mapping[str, Fetch], homepages: Collection[str], lost: Collection[str]
) -> set[str]:
    """The lost homepages' own answers, and their neighbours', on which a verdict rests too."""
    keys = {a: key_of(fetch.url) for a, fetch in stored.items() if fetch.outcome != "unchanged"}
    # These errors have been confirmed already.
    gone = {
        key for address, key in keys.items() if stored[address].outcome not in ("page", "redirect")
    }
    if set(lost) <= gone:
        return set()
    return {address for address, key in keys.items() if key in lost or key not in homepages}


def _moving(stored: Mapping[str, Fetch], homepages: Collection[str]) -> set[str]:
    """If a homepage has moved for good to a place of its own on another host: all that have."""
    away = {
        address: fetch.location
        for address, fetch in stored.items()
        if fetch.location
        and not fetch.is_temporary
        and site_of(fetch.location) != site_of(fetch.url)
    }
    arrivals = Counter(map(key_of, away.values()))
    moving = {
        address
        for address, url in away.items()
        # A sign-in page names in its query the page that was asked for.
        if arrivals[key_of(url)] == 1
        and path_of(stored[address].url) not in unquote(url.partition("?")[2])
    }
    return moving if any(key_of(stored[each].url) in homepages for each in moving) else set()


def _alike(
    before: Mapping[str, Known], stored: Mapping[str, Fetch], visit: Iterable[Fetch]
) -> set[str]:
    """If most pages have turned into one text, such as "Down for maintenance", they have failed."""
    former_texts: dict[str, set[str | None]] = defaultdict(set)
    for address, fetch in stored.items():
        if fetch.text_hash:
            former_texts[fetch.text_hash].add(before[address].text_hash)
    answered = sum(fetch.outcome in ("page", "unchanged") for fetch in visit)
    least = max(_LEAST_PAGES_OF_AN_OUTAGE, answered // 2 + 1)
    return {a for a, f in stored.items() if len(former_texts[f.text_hash or ""]) >= least}


def _site_wide(
    stored: Mapping[str, Fetch], homepages: Collection[str], doubts: Mapping[str, Doubt]
) -> set[str]:
    """If most homepages are replaced at once, the site has failed: people do not leave so."""
    replaced = {
        address
        for address, fetch in stored.items()
        if fetch.is_temporary
        or (doubts.get(address) == "replaced" and fetch.outcome in ("page", "redirect"))
    }
    count = sum(key_of(stored[address].url) in homepages for address in replaced)
    return replaced if count > max(1, len(homepages) // 2) else set()
