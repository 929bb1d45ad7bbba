"""Which pages get the browser."""

import re

import pytest

from tests.browser.pages import content, name, shell
from tests.cli import Crawl
from tests.web import department, linking, word

# Shows whether a browser has run the page.
COUNTER = "<script>fetch('/count' + location.pathname)</script>"
PATHS = list(department(6))[1:]


def rendered(site):
    return [path.removeprefix("/count") for path in site.paths if path.startswith("/count")]


def anchors(paths):
    return re.search("<ul>.*</ul>", linking(*paths))[0]


@pytest.mark.parametrize(("mode", "count"), [("auto", 0), ("always", 7), ("never", 0)])
def test_pages_that_merely_have_scripts(web, tmp_path, mode, count):
    routes = department(6) | {"/": linking(*PATHS, text="People")}
    site = web.serve({path: page + COUNTER for path, page in routes.items()})
    totals = Crawl(tmp_path, site.url, "--delay", 0, "--render", mode).status["totals"]
    assert (len(rendered(site)), totals["rendered"], totals["needs_script"]) == (count, count, 0)
    assert totals["positive"] == 6


def test_a_template_that_gains_nothing_is_given_up(web, tmp_path):
    photos = {f"/photo/{word(n)}": shell("") + COUNTER for n in range(20)}
    site = web.serve({"/": linking(*photos)} | photos)
    crawl = Crawl(tmp_path, site.url, "--delay", 0, "--per-host", 1)
    assert len(rendered(site)) == 3
    assert crawl.status["totals"]["needs_script"] == 20


INTRODUCTION = (
    "<title>Our people</title><h1>Our people</h1>"
    "<p>The department has an academic staff of six, who teach at every level.</p>"
)
DIRECTORIES = {
    "missing list": f"<div id=a></div><script>a.innerHTML = `{anchors(PATHS)}`</script>",
    "load more": f"<div id=a>{anchors(PATHS[:3])}</div><button id=b>Show 3 more</button>"
    f"<script>b.onclick = () => (a.innerHTML += `{anchors(PATHS[3:])}`, b.remove())</script>",
    "shadow root": "<div id=a></div>"
    f"<script>a.attachShadow({{mode: 'open'}}).innerHTML = `{anchors(PATHS)}`</script>",
    "late list": "<div id=a></div>"
    f"<script>setTimeout(() => a.innerHTML = `{anchors(PATHS)}`, 700)</script>",
    "busy page": "<div id=a></div><script>const end = Date.now() + 1200;"
    "const turn = new MessageChannel();"
    "turn.port1.onmessage = () => Date.now() < end ? turn.port2.postMessage(0)"
    f" : a.innerHTML = `{anchors(PATHS)}`;"
    "turn.port2.postMessage(0)</script>",
    "rows": "<table>"
    + "".join(
        f"<tr onclick=\"location = '{path}'\"><td>{name(n)}<td>Lecturer"
        for n, path in enumerate(PATHS)
    ),
}


@pytest.mark.parametrize("kind", DIRECTORIES)
def test_only_the_directory_of_a_static_site_is_rendered(web, tmp_path, kind):
    routes = department(6) | {"/": INTRODUCTION + DIRECTORIES[kind]}
    site = web.serve({path: page + COUNTER for path, page in routes.items()})
    crawl = Crawl(tmp_path, site.url, "--delay", 0)
    assert rendered(site) == ["/"]
    assert {row.name for row in crawl.rows.values()} == {None, *map(name, range(6))}


def test_each_hash_route_is_a_page_and_their_file_is_fetched_seldom(web, tmp_path):
    links = "".join(f"<a href='#/people/{n}'>{name(n)}</a>" for n in range(6))
    views = {"": links} | {f"#/people/{n}": content(n) for n in range(6)}
    code = f"document.querySelector('main').innerHTML = {views!r}[location.hash]"
    site = web.serve({"/": shell(code)})
    crawl = Crawl(tmp_path, site.url, "--delay", 0, "--per-host", 1)
    found = {row.url: row.name for row in crawl.rows.values() if row.verdict == "positive"}
    assert found == {f"{site.url}#/people/{n}": name(n) for n in range(6)}
    assert site.paths == ["/", "/"]
