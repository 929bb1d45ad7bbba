"""Script-built pages in plain JavaScript."""

import json
import re

from tests.web import Reply, linking, profile, word


def shell(code, head=""):
    return (
        f"<!doctype html><title>Department of Computing</title>{head}"
        f"<header>Aldermoor University</header><main></main><script>{code}</script>"
    )


def script(code):
    return Reply(code, headers={"Content-Type": "text/javascript"})


def data(value, **headers):
    return Reply(json.dumps(value), headers={"Content-Type": "application/json"} | headers)


def name(number):
    return f"Miriam {word(number).title()}"


def content(number):
    return re.search(r"<main>(.*)</main>", profile(number), re.S)[1]


APP = """
fetch(`/api${location.pathname}`).then((reply) => reply.json()).then((page) => {
  document.title = page.title;
  document.querySelector("main").innerHTML = page.html;
}).catch(() => {
  document.querySelector("main").innerHTML = "<p>Sorry, something has gone wrong.</p>";
});
"""


def application(people, first=0):
    """Every path gives one shell, which fetches what it shows."""
    paths = [f"/people/{word(n)}.html" for n in range(first, first + people)]
    page = shell("", head="<script defer src=/app.js></script>")
    routes = dict.fromkeys(["/", *paths], page) | {"/app.js": script(APP)}
    routes["/api/"] = data({"title": "People", "html": linking(*paths, text="People")})
    for n, path in enumerate(paths, first):
        routes[f"/api{path}"] = data({"title": name(n), "html": content(n)})
    return routes
