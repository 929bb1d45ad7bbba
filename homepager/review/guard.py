"""Keeps other machines, and other sites in the reviewer's browser, away from the collection."""

import hashlib
import secrets
from ipaddress import ip_address
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from homepager.filtering.urls import host_of

_HEADERS = {
    # The frame with the stored page inherits this policy.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SIGN_IN = (
    '<!doctype html><html lang="en"><title>homepager</title>'
    "<p>This page needs the token that <code>homepager review</code> was started with.</p>"
    '<form><label>Token <input name="token" type="password" autofocus></label> '
    "<button>Sign in</button></form>"
)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._digest = _digest(token) if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                is_asset = scope["path"].startswith("/static/")
                headers["Cache-Control"] = "private, max-age=600" if is_asset else "no-store"
            await send(message)

        request = Request(scope)
        answer = self._from_elsewhere(request) or self._without_token(request) or self._app
        await answer(scope, receive, send_with_headers)

    def _from_elsewhere(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        # Another site can point its name at loopback, but cannot get the token's cookie that way.
        if not self._digest and not is_loopback(host_of(host)):
            return PlainTextResponse("Use this machine's loopback address, or set a token.", 403)
        if origin is not None and origin not in (f"http://{host}", f"https://{host}"):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        if origin is None and request.method not in ("GET", "HEAD"):
            return PlainTextResponse("A change needs an Origin header.", 403)
        return None

    def _without_token(self, request: Request) -> Response | None:
        if self._digest is None:
            return None
        # Cookies ignore ports, and two collections may be served from one host.
        name = f"homepager-{self._digest[:8]}"
        typed = request.query_params.get("token")
        offered = request.cookies.get(name, "") if typed is None else _digest(typed)
        if not secrets.compare_digest(offered.encode(), self._digest.encode()):
            return HTMLResponse(_SIGN_IN, 401)
        if typed is None:
            return None
        rest = [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        response = RedirectResponse(f"?{urlencode(rest)}", 303)
        is_secure = request.scope["scheme"] == "https"
        response.set_cookie(name, self._digest, httponly=True, secure=is_secure)
        return response


def _digest(token: str) -> str:
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()
