"""The review page's routes. They serve its own script, and are no public interface."""

from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Any, TypeVar
from urllib.parse import urlencode

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from homepager.audit.runs import recount
from homepager.certificate.writing import templates_of
from homepager.collection.exports.rows import timestamp
from homepager.collection.judgments.review_queue import unrevealed
from homepager.collection.search import KINDS, Search, search_pages
from homepager.collection.summary import read_summary
from homepager.console.status import unknown_language_notice
from homepager.errors import HomepagerError, OutageError
from homepager.filtering.language.text import one_line
from homepager.review.actions import Actions, Alike, Judge, Next, Tab, Undo
from homepager.review.background import Background
from homepager.review.guard import Guard
from homepager.workspace import Workspace

T = TypeVar("T")

_PAGES_AT_ONCE, _MOST_SITES = 100, 500
_MOST_BODY_BYTES = 2**20


def build_app(workspace: Workspace, token: str | None, who: str) -> ASGIApp:
    templates = templates_of("homepager.review")
    templates.filters["timestamp"] = timestamp
    background = Background(workspace)
    actions = Actions(workspace, templates, background)

    def view(name: str, **values: Any) -> Response:
        return HTMLResponse(templates.get_template(f"{name}.html").render(view=name, **values))

    def judging(_: Request) -> Response:
        # Judgments may have come in while no server ran.
        background.request("count")
        with workspace.database.reading() as connection:
            notice = unknown_language_notice(read_summary(connection, 0))
        return view("judge", who=who, unknown_languages=notice)

    def card(request: Request) -> Response:
        return HTMLResponse(actions.card(_parameter(request, "page")))

    def browse(request: Request) -> Response:
        search = Search(*(_parameter(request, field.name) for field in fields(Search)))
        with workspace.database.reading() as connection:
            found = search_pages(connection, search, _PAGES_AT_ONCE + 1)
            blind = unrevealed(connection, [page.key for page in found])
        shown, has_more = found[:_PAGES_AT_ONCE], len(found) > _PAGES_AT_ONCE
        more = urlencode(asdict(search) | {"after": shown[-1].key}) if has_more else ""
        # To be listed under a verdict would give that verdict away.
        told = [page for page in shown if not (search.kind and page.key in blind)]
        values = {"search": search, "kinds": KINDS, "withheld": len(shown) - len(told)}
        return view("pages", pages=told, blind=blind, more=more, **values)

    def sites(_: Request) -> Response:
        with workspace.database.reading() as connection:
            return view("sites", summary=read_summary(connection, _MOST_SITES))

    def audit(_: Request) -> Response:
        return view("audit", certificate=recount(workspace))

    def findings_style(_: Request) -> Response:
        return Response(templates.get_template("findings.css").render(), media_type="text/css")

    routes = [
        Route("/", judging),
        Route("/card", card),
        Route("/pages", browse),
        Route("/sites", sites),
        Route("/audit", audit),
        _action(Next, actions.next),
        _action(Alike, actions.alike),
        _action(Judge, actions.judge),
        _action(Undo, actions.undo),
        _action(Tab, actions.retrain),
        _action(Tab, actions.leave),
        Route("/static/findings.css", findings_style),
        Mount("/static", StaticFiles(packages=[("homepager.review", "static")])),
    ]
    handlers = dict.fromkeys((HomepagerError, msgspec.DecodeError, UnicodeDecodeError), _refuse)
    app = Starlette(routes=routes, exception_handlers=handlers, max_body_size=_MOST_BODY_BYTES)
    return Guard(app, token)


def _action(kind: type[T], act: Callable[[T], dict[str, Any]]) -> Route:
    async def endpoint(request: Request) -> Response:
        asked = msgspec.json.decode(await request.body(), type=kind)
        return JSONResponse(await run_in_threadpool(act, asked))

    return Route(f"/{act.__name__}", endpoint, methods=["POST"])


def _parameter(request: Request, name: str) -> str:
    return one_line(request.query_params.get(name, ""))


def _refuse(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 503 if isinstance(error, OutageError) else 400)
