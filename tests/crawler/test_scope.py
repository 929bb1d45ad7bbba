"""Where a crawl may go. Names under .test lead to loopback: see tests/guard."""

from types import SimpleNamespace

import pytest

from homepager.crawler.fetch.addresses import may_connect
from homepager.crawler.frontier.scope import Scope, Seed
from tests.cli import Crawl
from tests.crawler.test_faults import tls_context
from tests.web import Reply, Web, department, linking, profile, redirect, word

PUBLIC = "93.184.215.14"
NOT_PUBLIC = [
    *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
    *(
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:127.0.0.1",
        "64:ff9b::a00:1",
        "2002:7f00:1::",
        "224.0.0.1",
    ),
]


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_a_public_seed_leads_to_no_other_kind_of_address(address):
    assert not may_connect(address, typed=False, seed_addresses=[PUBLIC])
    assert not may_connect(address, typed=False, seed_addresses=[PUBLIC, address])
    assert may_connect(address, typed=True, seed_addresses=[])


def test_a_private_seed_leads_to_its_own_kind_only():
    assert may_connect("10.0.0.2", typed=False, seed_addresses=["10.0.0.1"])
    assert may_connect(PUBLIC, typed=False, seed_addresses=["10.0.0.1"])
    assert not may_connect("127.0.0.1", typed=False, seed_addresses=["10.0.0.1"])
    assert not may_connect("169.254.1.2", typed=False, seed_addresses=["169.254.1.1"])


@pytest.mark.parametrize(
    ("seed", "url", "covered"),
    [
        ("http://a.test/", "https://www.a.test/x", True),
        ("http://a.test/", "http://cs.a.test/x", True),
        ("http://a.test/", "http://nota.test/", False),
        ("http://a.test/", "http://a.test.b.test/", False),
        ("http://a.test/", "ftp://a.test/", False),
        ("http://cs.a.test/", "http://a.test/", False),
        ("http://a.test/cs/staff", "http://a.test/cs/staff/x.html", True),
        ("http://a.test/cs/staff/", "http://a.test/cs/index.html", True),
        ("http://a.test/cs/staff/", "http://a.test/cs/news.html", False),
        ("http://a.test/cs/staff/", "http://a.test/cs/staffroom/", False),
        ("http://127.0.0.1:81/", "http://127.0.0.1:82/", False),
    ],
)
def test_what_a_seed_covers(seed, url, covered):
    assert Scope([Seed(seed)]).covers(url) is covered


def by_host(pages):
    """A route for several hosts on one server. Keys are `first label/path`."""

    def route(request):
        page = pages.get(
            request.headers["Host"].partition(".")[0] + request.path, Reply(status=404)
        )
        return page() if callable(page) else page

    return {"*": route}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with Web() as web:
        outside = web.serve({"*": "outside"})
        domain = web.serve({})

        def at(label, path="/"):
            return f"http://{label}.uni.test:{domain.server_port}{path}"

        links = [at("cs", "/deep"), at("intranet"), "/away", outside.url, "file:///etc/passwd"]
        domain.routes = by_host(
            {
                "uni/": redirect(at("www")),
                "www/": linking(*links),
                "www/away": redirect(at("intranet", "/by-redirect")),
                "cs/deep": linking(at("lab.cs")),
                "cs/": "The department",
                "lab/": "The lab",
            }
        )
        pages = ["/", "/cs/", "/cs/staff/", "/cs/staff/a", "/cs/news", "/law/"]
        subtree = web.serve({page: linking(*pages, text=page) for page in pages})
        leaving = web.serve({"/": redirect(outside.url)})
        seeds = [f"UNI.test:{domain.server_port}", f"{subtree.url}cs/staff/", leaving.url]
        crawl = Crawl(tmp_path_factory.mktemp("scope"), *seeds, "--delay", 0)
        yield SimpleNamespace(crawl=crawl, at=at, outside=outside, subtree=subtree, leaving=leaving)


def test_a_bare_domain_covers_www_and_its_subdomains(world):
    found = {url for url in world.crawl.rows if "uni.test" in url}
    assert found == {world.at("www"), world.at("cs"), world.at("cs", "/deep"), world.at("lab.cs")}


def test_a_name_that_resolves_to_a_private_address_is_refused(world):
    (problem,) = world.crawl.sites[world.at("intranet").split("/")[2]]["problems"]
    assert (problem["reason"], problem["count"]) == ("leads to a private address", 2)


def test_nothing_outside_the_seeds_is_requested(world):
    assert world.outside.hits == []
    assert f"the seed redirects out of scope, to {world.outside.url}" in world.crawl.log


def test_a_seed_with_a_path(world):
    assert sorted(world.subtree.paths) == ["/", "/cs/", "/cs/staff/", "/cs/staff/a"]


def test_a_wider_seed_finds_what_the_first_left_out(web, tmp_path):
    site = web.serve({page: linking("/a/", "/b/", text=page) for page in ("/", "/a/", "/b/")})
    assert Crawl(tmp_path, f"{site.url}a/", "--delay", 0).paths(site) == {"/", "/a/"}
    assert Crawl(tmp_path, site.url, "--delay", 0).paths(site) == {"/", "/a/", "/b/"}


def test_a_seed_that_redirects_to_https(web, tmp_path):
    site = web.serve({}, tls=tls_context(tmp_path))
    pages = department(2) | {"/robots.txt": "", "/sitemap.xml": ""}
    site.routes["*"] = lambda r: pages[r.path] if r.is_secure else redirect(site.origin + r.path)
    crawl = Crawl(tmp_path, f"http://{site.name}/", "--delay", 0, "--allow-old-tls")
    assert len(crawl.paths(site)) == 3


def test_follow_out_goes_one_hop_with_a_small_budget(web, tmp_path):
    def naming(site):
        return f'<p><a href="{site.url}">Personal homepage</a></p>'

    further, publisher = web.serve({"/": profile(3)}), web.serve({"/": "Journals"})
    notes = {f"/{word(n)}": f"<p>{word(n)}" for n in range(60)}
    own = web.serve(notes | {"/": profile(2) + naming(further) + linking(*notes)})
    official = profile(1) + naming(own) + f'<a href="{publisher.url}">A journal</a>'
    university = web.serve({"/": linking("/people/one.html"), "/people/one.html": official})

    Crawl(tmp_path, university.url, "--delay", 0)
    assert own.hits == []
    crawl = Crawl(tmp_path, "--follow-out")
    assert len(crawl.paths(own)) == 30
    assert further.hits == publisher.hits == []


def test_a_capped_crawl_takes_the_likeliest_links_first_and_can_go_on(web, tmp_path):
    news = {f"/news/{word(n)}.html": f"<p>{word(n)}" for n in range(20)}
    people = {path: page for path, page in department(5).items() if path != "/"}
    site = web.serve(news | people | {"/": linking(*news, *people, text="Department of Computing")})
    crawl = Crawl(tmp_path, site.url, "--delay", 0, "--max-pages", 6)
    assert crawl.paths(site) == {"/", *people}
    assert crawl.sites[site.name]["cut_short"] == "past the site's page cap"
    assert crawl.sites[site.name]["positive"] == 5

    crawl = Crawl(tmp_path, "--max-pages", 100)
    assert (len(site.paths), crawl.sites[site.name]["cut_short"]) == (26, None)
