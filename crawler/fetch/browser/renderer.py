"""For each page of a visit: whether to run its scripts, and what is kept of the result."""

import dataclasses
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from homepager.crawler.archive.capture import TOO_LARGE, Capture
from homepager.crawler.directories import is_a_list
from homepager.crawler.fetch.browser.chromium import Chromium, NoBrowserError
from homepager.crawler.fetch.browser.lists import TOO_LONG, ListReader
from homepager.crawler.fetch.browser.resources import (
    BrowserRequest,
    Refusal,
    Resources,
    ScriptError,
)
from homepager.crawler.fetch.browser.signs import Sign, is_thin, lacks_list, lists_people, sign_of
from homepager.crawler.plan import VisitPlan
from homepager.filtering.fetch import NEEDS_BROWSER, NOT_RENDERED, RENDERED_BY, SCRIPTS
from homepager.filtering.language.text import decode_page
from homepager.filtering.page import Page, template_of
from homepager.filtering.urls import address_of
from homepager.settings import limits
from homepager.settings.language import Language

STILL_EMPTY = "it shows nothing in a browser either"

# If so many pages of a template gain nothing, and none has gained, the rest are not tried.
_TRIES = 3
_LEAST_NEW_TEXT = 20
_VALIDATORS = ("etag", "last-modified")


class Reading(NamedTuple):
    capture: Capture
    page: Page
    # Why its scripts may hold more than this.
    reason: str = ""
    # If so, it must not replace what a browser read earlier.
    has_failed: bool = False


class Renderer:
    def __init__(
        self,
        plan: VisitPlan,
        chromium: Chromium,
        resources: Resources,
        parse: Callable[[Capture], Awaitable[Page]],
        languages: tuple[Language, ...],
    ) -> None:
        self._plan, self._chromium, self._resources = plan, chromium, resources
        self._parse, self._languages = parse, languages
        # By template and sign.
        self._gainful: set[tuple[str, Sign]] = set()
        self._tries: Counter[tuple[str, Sign]] = Counter()
        self._last_reason: dict[tuple[str, Sign], str] = {}

    async def read(self, capture: Capture, page: Page) -> Reading:
        mode, lexicon = self._plan.options.render, page.lexicon(self._languages)
        sign = sign_of(capture, page, lexicon)
        previous = self._plan.known.get(address_of(capture.url))
        if not sign and (mode != "always" or not await self._chromium.is_there()):
            return Reading(capture, page)
        # The server's word that this file has not changed will say nothing of its data.
        headers = tuple(each for each in capture.headers if each[0].lower() not in _VALIDATORS)
        static = Reading(dataclasses.replace(capture, headers=headers), page)
        if mode == "never":
            return static._replace(reason=NOT_RENDERED, has_failed=True)
        kind = template_of(page.layout), sign
        must = mode == "always" or bool(previous and previous.is_rendered)
        if not must and kind not in self._gainful and self._tries[kind] >= _TRIES:
            reason = self._last_reason[kind]
            return static._replace(reason=reason, has_failed=bool(reason))
        try:
            if not await self._chromium.is_there():
                raise NoBrowserError
            reading = await self._render_with_retry(static)
        except NoBrowserError:
            return static._replace(reason=NEEDS_BROWSER if sign else "", has_failed=bool(sign))
        except ScriptError as error:
            reading = static._replace(reason=f"{SCRIPTS}{error}", has_failed=True)
        if _gains(page, reading.page):
            self._gainful.add(kind)
            return reading
        self._tries[kind] += 1
        self._last_reason[kind] = reading.reason
        keeps_rendered = must and not reading.reason and sign != "route"
        return reading if keeps_rendered else reading._replace(capture=static.capture, page=page)

    async def _render_with_retry(self, static: Reading) -> Reading:
        from homepager.crawler.fetch.browser.tab import CRASHED

        try:
            return await self._render(static)
        except ScriptError as error:
            if str(error) != CRASHED:
                raise
        # Another page may have been to blame.
        return await self._render(static)

    async def _render(self, static: Reading) -> Reading:
        refusals: list[Refusal] = []

        async def answer(request: BrowserRequest) -> Capture | None:
            found = await self._resources.answer(request)
            if isinstance(found, Refusal):
                refusals.append(found)
                return None
            if found and found.status in (401, 403):
                refusals.append(Refusal(f"a script or its data gave HTTP {found.status}"))
            return found

        async def snapshot() -> Reading:
            title = static.page.title if static.page.needs_script else None
            if not (html := await tab.ask(str, "html", limits.DECOMPRESSED_BYTES, title)):
                raise ScriptError(f"it grows {TOO_LARGE}")
            capture = _with_html(static.capture, html, (RENDERED_BY, tab.version))
            return Reading(capture, await self._parse(capture))

        given, is_whole = static.capture, True
        html = decode_page(given.body, given.header("content-type"), given.url)[1]
        async with self._chromium.tab(self._plan.site) as tab:
            await tab.show(_with_html(given, html), answer)
            reading = await snapshot()
            page, lexicon = reading.page, reading.page.lexicon(self._languages)
            reader = ListReader(tab, lexicon)
            if (
                lacks_list(page, lexicon)
                or lists_people(page, lexicon)
                or is_a_list(await reader.unlinked_people())
            ):
                is_whole = await reader.read()
                reading = await snapshot()
            tab.stop()
        return self._with_reason(static.page, reading, refusals, is_whole=is_whole)

    def _with_reason(
        self, static: Page, reading: Reading, refusals: list[Refusal], *, is_whole: bool
    ) -> Reading:
        page, lexicon = reading.page, reading.page.lexicon(self._languages)
        is_empty = page.needs_script or (static.needs_script and not _gains(static, page))
        is_lacking = is_empty or is_thin(page, lexicon) or lacks_list(page, lexicon)
        outages = [each for each in refusals if each.is_outage]
        # A counter or an advertisement is refused on many a page that shows all it has.
        if outages or (refusals and is_lacking):
            reason = min(outages or refusals, key=lambda each: (" on " in each.reason, each)).reason
        else:
            reason = STILL_EMPTY if is_empty else "" if is_whole else TOO_LONG
        has_failed = bool(refusals and is_empty) or bool(outages and is_lacking)
        return reading._replace(reason=reason and SCRIPTS + reason, has_failed=has_failed)


def _with_html(capture: Capture, html: str, *more: tuple[str, str]) -> Capture:
    others = (each for each in capture.headers if each[0].lower() != "content-type")
    headers = (("Content-Type", "text/html; charset=utf-8"), *others, *more)
    return dataclasses.replace(capture, headers=headers, body=html.encode(errors="replace"))


def _gains(static: Page, rendered: Page) -> bool:
    shown = "".join(static.lines).replace(" ", "")
    new_text = sum(len(line) for line in rendered.lines if line.replace(" ", "") not in shown)
    new_links = {*rendered.links, *rendered.related_links} - {*static.links, *static.related_links}
    return new_text >= _LEAST_NEW_TEXT or bool(new_links)
