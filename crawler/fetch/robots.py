"""robots.txt as RFC 9309 has it. No page is requested before its origin's rules are known."""

import asyncio
import time
from dataclasses import dataclass

from protego import Protego

from homepager.crawler.fetch.handler import NoAnswerError
from homepager.crawler.fetch.host_client import HostClient
from homepager.filtering.language.text import decode_page
from homepager.filtering.urls import origin_of, path_of
from homepager.settings import limits
from homepager.settings.scrapy_settings import product_token

_MOST_REDIRECTS = 5


@dataclass(frozen=True)
class Rules:
    parsed: Protego
    # Why they could not be read. We then stay out.
    failure: str
    expires: float

    def allow(self, url: str) -> bool:
        return self.parsed.can_fetch(url, product_token())


class Robots:
    def __init__(self, client: HostClient) -> None:
        self._client = client
        self._by_origin: dict[str, Rules] = {}
        self._reading = asyncio.Lock()

    @property
    def working_origins(self) -> list[str]:
        return [origin for origin, rules in self._by_origin.items() if not rules.failure]

    async def rules(self, origin: str, attempts: int = limits.ATTEMPTS) -> Rules:
        """A failure after fewer than the full attempts is not remembered."""
        if rules := self._current(origin):
            return rules
        async with self._reading:
            rules = self._current(origin) or await self._read(origin, attempts)
            if not rules.failure or attempts == limits.ATTEMPTS:
                self._by_origin[origin] = rules
        return rules

    def allow(self, url: str) -> bool:
        """By the rules that have been read."""
        rules = self._current(origin_of(url))
        return path_of(url) == "/robots.txt" or bool(
            rules and not rules.failure and rules.allow(url)
        )

    def _current(self, origin: str) -> Rules | None:
        rules = self._by_origin.get(origin)
        return rules if rules and rules.expires > time.monotonic() else None

    async def _read(self, origin: str, attempts: int) -> Rules:
        text = failure = ""
        try:
            text = await self._download(f"{origin}/robots.txt", attempts)
        except NoAnswerError as error:
            failure = f"robots.txt gave {error}" if str(error).startswith("HTTP") else str(error)
        parsed = Protego.parse(text)
        asked = min(parsed.crawl_delay(product_token()) or 0, limits.CRAWL_DELAY_SECONDS)
        self._client.pace.delay = max(self._client.pace.delay, asked)
        return Rules(parsed, failure, time.monotonic() + limits.ROBOTS_MAX_AGE_SECONDS)

    async def _download(self, url: str, attempts: int) -> str:
        """Empty where there is no file, which allows everything."""
        for _ in range(_MOST_REDIRECTS + 1):
            capture = await self._client.get(url, file_bytes=limits.ROBOTS_BYTES, attempts=attempts)
            if not capture.location:
                body = capture.body if 200 <= capture.status < 300 else b""
                is_long = len(body) > limits.ROBOTS_BYTES
                body = body[: limits.ROBOTS_BYTES].rpartition(b"\n")[0] if is_long else body
                return decode_page(body, "text/plain; charset=utf-8")[1]
            url = capture.location
        return ""
