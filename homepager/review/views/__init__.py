"""The views for looking through a collection: Pages, Sites and Audit."""

from dataclasses import asdict, fields
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from homepager.audit.runs import recount
from homepager.collection.judgments.review_queue import unrevealed
from homepager.collection.search import KINDS, Search, search_pages
from homepager.collection.summary import read_summary
from homepager.filtering.language.text import one_line
from homepager.workspace import Workspace

_PAGES_AT_ONCE, _MOST_SITES = 100, 500


def view_routes(workspace: Workspace, templates: Environment) -> list[Route]:
    def view(name: str, **values: Any) -> Response:
        return HTMLResponse(templates.get_template(f"{name}.html").render(view=name, **values))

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

    return [
        Route("/pages", browse),
        Route("/sites", sites),
        Route("/audit", audit),
        Route("/static/findings.css", findings_style),
    ]


def _parameter(request: Request, name: str) -> str:
    return one_line(request.query_params.get(name, ""))
