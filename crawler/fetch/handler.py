"""Scrapy's download handler: one request on the site's own connections, within the limits."""

import ssl
import warnings
from collections.abc import Awaitable, Callable
from functools import cache

import aiohttp
from aiohttp.http_exceptions import ContentEncodingError
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Response
from yarl import URL

from homepager.crawler.archive.capture import HTML_TYPES
from homepager.crawler.fetch.addresses import CheckedAddresses
from homepager.settings import limits
from homepager.settings.options import SiteOptions
from homepager.settings.scrapy_settings import user_agent

Download = Callable[[Request], Awaitable[Response]]


class NoAnswerError(Exception):
    """The message is the reason that `status` lists."""


class Answer(Response):
    """Keeps the headers as they came, and why the body was not read to its end."""

    __slots__ = ("cut_off", "fields")
    fields: tuple[tuple[str, str], ...]
    cut_off: str


def open_session(options: SiteOptions, checked: CheckedAddresses) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(
        resolver=checked, use_dns_cache=False, ssl=_tls(options.allow_old_tls), limit=0
    )
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=options.timeout, ceil_threshold=float("inf")),
        max_field_size=2**16,
        headers={
            "User-Agent": user_agent(options.contact),
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.5",
        },
    )


class BoundedHandler(BaseDownloadHandler):
    """`meta` gives the `session`, and `most_bytes` for a body that need not be HTML."""

    async def download_request(self, request: Request) -> Response:
        try:
            return await _download(request)
        except TimeoutError:
            raise NoAnswerError("timed out") from None
        except aiohttp.ClientConnectorCertificateError:
            raise NoAnswerError("TLS certificate not trusted (see --allow-old-tls)") from None
        except (aiohttp.ClientSSLError, ssl.SSLError):
            raise NoAnswerError("TLS failed (see --allow-old-tls)") from None
        except aiohttp.ClientConnectorError:
            raise NoAnswerError("cannot connect") from None
        except (aiohttp.ClientError, ContentEncodingError, OSError, ValueError):
            raise NoAnswerError("broken answer") from None


async def _download(request: Request) -> Answer:
    meta = request.meta
    session: aiohttp.ClientSession = meta["session"]
    url, most_bytes = URL(request.url, encoded=True), meta["most_bytes"]
    conditions = {
        str(name): str(value) for name, value in request.headers.to_unicode_dict().items()
    }
    async with session.get(url, headers=conditions, allow_redirects=False) as reply:
        kind = reply.headers.get("Content-Type", "").strip().lower()
        is_wanted = 200 <= reply.status < 300 and (
            most_bytes or not kind or kind.startswith(HTML_TYPES)
        )
        body, cut_off = await _read(reply, most_bytes) if is_wanted else (b"", "")
    answer = Answer(request.url, status=reply.status, body=body)
    answer.fields = tuple((k.decode("latin-1"), v.decode("latin-1")) for k, v in reply.raw_headers)
    answer.cut_off = cut_off
    return answer


async def _read(reply: aiohttp.ClientResponse, most_bytes: int | None) -> tuple[bytes, str]:
    on_wire = most_bytes or limits.BODY_BYTES
    unpacked = most_bytes or limits.DECOMPRESSED_BYTES
    too_large = f"larger than {on_wire // 2**20} MB"
    if not most_bytes and (reply.content_length or 0) > on_wire:
        return b"", too_large
    body = bytearray()
    async for piece in reply.content.iter_any():
        body += piece
        if reply.content.total_raw_bytes > on_wire:
            return bytes(body), too_large
        if len(body) > unpacked:
            return bytes(body), f"larger than {unpacked // 2**20} MB when unpacked"
    return bytes(body), ""


@cache
def _tls(allow_old: bool) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if allow_old:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
        context.set_ciphers("ALL:!aNULL:@SECLEVEL=0")
        # SSL_OP_LEGACY_SERVER_CONNECT, which Python names only from 3.12 on.
        context.options |= 0x4
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            context.minimum_version = ssl.TLSVersion.TLSv1
    return context
