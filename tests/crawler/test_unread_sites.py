"""One crawl of sites that are hard to enter. Each is read, or says why it was not."""

import gzip
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from homepager import Collection
from tests.cli import Crawl, succeed
from tests.web import Reply, Web, linking, redirect

BLOCKED = "blocked by a check against robots"
COOKIE = {"Set-Cookie": "visit=1; Path=/"}
INSIDE = {"/": linking("/in"), "/in": "Reached"}
CHECK = "<title>One moment</title><p>Checking your browser before accessing the site."
PEOPLE = [f"/people/{name}.html" for name in ("reed", "lee", "fisher")]
DIRECTORY = linking(*PEOPLE, text="People")
NOFOLLOW = '<meta name="robots" content="nofollow">'
LONG = "<p>We teach and study computing. " * 40


def refresh(target):
    return f'<meta http-equiv="refresh" content="0; url={target}">'


def with_session(first, **more):
    """A site that answers `first` to any request for a page without its cookie."""

    def guarded(page):
        return lambda request: page if request.headers["Cookie"] == "visit=1" else first

    return {path: guarded(page) for path, page in INSIDE.items()} | {
        f"/{k}": v for k, v in more.items()
    }


# Each has a page /in, which must be reached.
ENTERED = {
    "location.replace": {"/": '<p>Welcome.<script>location.replace("/in")</script>'},
    "location.href by language": {
        "/": "<script>if (ja) location.href = '/ja'; else window.location = '/in';</script>"
    },
    "onload": {"/": """<body onload="document.location='/in'">"""},
    "a Refresh header": {"/": Reply("", headers={"Refresh": "0; url=/in"})},
    "rel=next": {"/": '<link rel="next" href="/in">' + "<p>The first page of many. " * 20},
    "a Link header": {
        "/": Reply(LONG, headers={"Link": '</no>; rel=shortlink, </in>; title="2"; rel="next"'})
    },
    "RSS as a sitemap": {
        "/": LONG,
        "/sitemap.xml": "<rss><channel><item><link>/in</link></item></channel></rss>",
    },
    "Atom as a sitemap": {
        "/": LONG,
        "/sitemap.xml": '<feed xmlns="urn:atom"><entry><link href="/in"/></entry></feed>',
    },
    "a pop-up": {
        "/": LONG + """<a href="javascript:window.open('a.html', 'w')">x</a>""",
        "/a.html": """<a href="#" onClick="pop('b.php?id=1'); pop('no.php?id=' + n)">x</a>""",
        "/b.php?id=1": INSIDE["/"],
    },
    "an object": {"/": LONG + '<object data="a.html"></object>', "/a.html": INSIDE["/"]},
    "a type that is none": {"/": Reply(INSIDE["/"], headers={"Content-Type": "charset=utf-8"})},
    "rel=alternate": {"/": '<link rel="alternate" hreflang="en" href="/in">'},
    "a page that sets a cookie": with_session(
        redirect("/begin", 302), begin=Reply(status=302, headers=COOKIE | {"Location": "/"})
    ),
    "a stub that sets a cookie": with_session(
        redirect("/begin", 302), begin=Reply(refresh("/"), headers=COOKIE)
    ),
    "a cookie and the same URL": with_session(
        Reply(status=302, headers=COOKIE | {"Location": "/"})
    ),
    "a refresh to a page that sets a cookie": with_session(
        refresh("/begin"), begin=Reply(status=302, headers=COOKIE | {"Location": "/"})
    ),
    "a form with a captcha": {"/": linking("/in", "/b") + "<form>Verify that you are human"},
    "a cookie and a reload": with_session(Reply(refresh("/"), headers=COOKIE)),
    "a session id in the URL": {
        "/": redirect("/?PHPSESSID=1a", 302),
        "/?PHPSESSID=1a": INSIDE["/"],
    },
    "unclosed cells": {"/": "<table>" + "<tr><td><font size=2>x" * 6000 + "</table>" + INSIDE["/"]},
    "unclosed items": {"/": "<ul>" + "<li><font size=2>x" * 6000 + "</ul>" + INSIDE["/"]},
    "x-gzip": {
        "/": Reply(gzip.compress(INSIDE["/"].encode()), headers={"Content-Encoding": "x-gzip"})
    },
    "max-image-preview": {
        "/": Reply(INSIDE["/"], headers={"X-Robots-Tag": "max-image-preview:none"})
    },
}
NOT_READ = {
    "a check": ({"*": CHECK}, BLOCKED),
    "a check that would let us in": (
        with_session(Reply(CHECK + refresh("/"), headers=COOKIE)),
        BLOCKED,
    ),
    "a check behind a redirect": (
        with_session(redirect("/check", 302), check=Reply(CHECK + refresh("/"), headers=COOKIE)),
        BLOCKED,
    ),
    "a check by its header": (
        {"/": Reply(status=403, headers={"cf-mitigated": "challenge"})},
        BLOCKED,
    ),
    "a refresh to another host": (
        {"/": refresh("http://other.test/")},
        "out of scope, to http://other.test/",
    ),
    "a long notice and a refresh": (
        {"/": refresh("http://other.test/") + "<p>We have a new site, so change your links. " * 9},
        "out of scope, to http://other.test/",
    ),
    "a long request to sign in": (
        {"*": "<p>Sign in with your account to see this site. " * 9},
        "no link to follow",
    ),
    "a check that we do not know": ({"*": '<p>確認中<a href="/">再試行</a>'}, "no link to follow"),
    "a check with many links": (
        {"*": CHECK + linking(*(f"http://other.test/{n}" for n in range(12)))},
        BLOCKED,
    ),
    "a frame on another host": (
        {"/": '<frameset><frame src="http://other.test/">'},
        "out of scope",
    ),
    "nofollow": ({"/": NOFOLLOW + LONG + INSIDE["/"]}, "not to follow"),
    "noindex": ({"*": NOFOLLOW.replace("follow", "index") + DIRECTORY}, "not to be indexed"),
    "nofollow on each person": (
        {"/": linking("/a"), "/a": DIRECTORY.replace("<a ", "<a rel=nofollow ")},
        "not to follow",
    ),
    "plain text": ({"/": Reply(INSIDE["/"], headers={"Content-Type": "text/plain"})}, "not HTML"),
    "people behind a sign-in host": (
        {"/": DIRECTORY} | dict.fromkeys(PEOPLE, redirect("http://other.test/idp/sso?a=1", 302)),
        "sign in",
    ),
    "a password": ({"*": "<form><input type=password></form>" + linking("/login")}, "sign in"),
    "a POST for the next page": (
        {"/": DIRECTORY + "<form method=post><button>Next</button></form>", "*": ""},
        "turns its pages by a form",
    ),
    "a menu outside any form": (
        {"/": linking("/a", text="People") + "<select><option>Law<option>Art</select>", "/a": ""},
        "a menu that we cannot work",
    ),
    "a script that we cannot read": (
        {"/": "<p>Welcome.<script>go()</script>"},
        "JavaScript",
    ),
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    routes = {name: {"/in": "Reached"} | each for name, each in ENTERED.items()}
    routes |= {name: each for name, (each, _) in NOT_READ.items()}
    japanese = '<meta charset="shift_jis"><a href="/名簿?氏名=山田">x</a>'
    routes["query"] = {"/": Reply(japanese.encode("cp932"))}
    routes["reload"] = {"/": '<meta http-equiv="refresh" content="300;">' + INSIDE["/"], "/in": ""}
    button = "<script>function go() { location.href = 'http://other.test/' }</script>"
    routes["button"] = {"/": INSIDE["/"] + button, "/in": "Reached"}
    with Web() as web:
        sites = {name: web.serve(each) for name, each in routes.items()}
        mapped = sites["sitemap"] = web.serve({"/": "Welcome", "/in": "Reached"})
        listed = f"<urlset><url><loc>{mapped.url}in</loc></url></urlset>"
        notice = "<br />\n<b>Notice</b>: Undefined index in <b>map.php</b><br />\n"
        mapped.routes["/sitemap.xml"] = f'{notice}<?xml version="1.0"?>{listed}'
        folder = tmp_path_factory.mktemp("unread")
        crawl = Crawl(folder, *(site.url for site in sites.values()), "--delay", 0)
        yield SimpleNamespace(crawl=crawl, sites=sites)


@pytest.mark.parametrize("name", [*ENTERED, "sitemap"])
def test_the_site_is_read(world, name):
    assert "/in" in world.crawl.paths(world.sites[name])


@pytest.mark.parametrize("name", NOT_READ)
def test_the_site_says_why_it_was_not_read(world, name):
    site, why = world.sites[name], NOT_READ[name][1]
    (reason,) = world.crawl.reasons(site)
    assert why in reason
    assert any(site.name in line and why in line for line in world.crawl.log.splitlines())
    assert "/in" not in site.paths
    assert site.paths.count("/") == 1


def test_a_reload_is_no_link_and_a_query_is_in_its_page_s_encoding(world):
    assert world.sites["reload"].paths == ["/", "/in"]
    query = quote("氏名=山田", safe="=", encoding="cp932")
    assert world.sites["query"].paths == ["/", f"{quote('/名簿')}?{query}"]


def test_a_button_s_script_does_not_forward(world):
    reasons = world.crawl.reasons(world.sites["button"])
    assert not [each for each in reasons if not each.startswith("JavaScript")]


def test_a_304_does_not_clear_the_reason(web, tmp_path):
    site = web.serve({"/": "Welcome"})
    before = Crawl(tmp_path, site.url, "--delay", 0).sites[site.name]["problems"]
    succeed("recrawl", "--all", "-d", tmp_path)
    with Collection(tmp_path) as collection:
        assert collection.status()["sites"][0]["problems"] == before != []


def test_no_cookie_is_stored(world):
    stored = b"".join(gzip.decompress(p.read_bytes()) for p in world.crawl.folder.glob("warc/*"))
    assert b"Reached" in stored
    assert b"visit=1" not in stored
