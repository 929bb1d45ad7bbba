"""Scrapy's components inside `homepager crawl`."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import psutil
import pytest

from tests.cli import Crawl, contents, refuse, started, succeed
from tests.web import Reply, department, linking, redirect

CLOSED = {"/robots.txt": "User-agent: *\nDisallow: /closed"}


@pytest.fixture
def crawl(tmp_path):
    """Runs beside the user's module. Twisted's reactor needs a process of its own."""
    shutil.copy(Path(__file__).with_name("components.py"), tmp_path / "ours.py")

    def crawl(site, *flags, folder="c", **settings):
        for name, value in settings.items():
            flags += ("--scrapy", f"{name}={json.dumps(value) if type(value) is dict else value}")
        return Crawl(
            tmp_path / folder, site.url, "--delay", 0, *flags, cwd=tmp_path, own_process=True
        )

    return crawl


def test_a_middleware_and_an_extension_one_of_them_from_the_options_file(web, crawl, tmp_path):
    site = web.serve(department(2))
    (tmp_path / "c").mkdir()
    (tmp_path / "c/homepager.toml").write_text('[scrapy]\nEXTENSIONS = {"ours.Counting" = 1}')
    done = crawl(site, DOWNLOADER_MIDDLEWARES={"ours.Tagging": 543}, ROBOTSTXT_OBEY=False)
    assert {hit.headers["X-Library"] for hit in site.hits} == {"ours"}
    assert [row.name[:5] for row in done.rows.values() if row.name] == ["Helen"] * 2
    assert (tmp_path / "responses.txt").read_text() == str(len(site.hits))
    assert "ROBOTSTXT_OBEY has no effect" in done.log


def test_a_cookie_downloads_no_suffix_list(web, crawl, tmp_path, monkeypatch):
    monkeypatch.setenv("TLDEXTRACT_CACHE", str(tmp_path / "suffixes"))
    site = web.serve({"/": Reply(linking("/in"), headers={"Set-Cookie": "a=1"}), "/in": "Reached"})
    done = crawl(site, COOKIES_ENABLED=True)
    assert site.hits[-1].headers["Cookie"] == "a=1"
    assert "publicsuffix" not in done.log
    assert not list(tmp_path.glob("suffixes/urls/*"))


def test_our_rules_hold_for_what_a_middleware_asks(web, crawl):
    other = web.serve({"/": "Not ours"})
    refused = ["/to-closed", f"/to-port-{other.server_port}", "/to-file"]
    top = linking(*refused, "/to-open", "/twice", "/raising", "/moved")
    site = web.serve(CLOSED | {"/": top, "/moved": redirect("/closed"), "*": lambda r: r.path})
    stock = {"scrapy.downloadermiddlewares.redirect.RedirectMiddleware": 600}
    done = crawl(site, "--delay", 0.2, DOWNLOADER_MIDDLEWARES=stock | {"ours.Wandering": 999})
    assert ("/closed" in site.paths, other.hits) == (False, [])
    assert done.paths(site) == {"/", "/open", "/twice"}
    assert done.rows[f"{site.url}open"].aliases == [f"{site.url}to-open"]
    counts = {each["reason"]: each["count"] for each in done.sites[site.name]["problems"]}
    assert counts == {
        "a Scrapy component dropped the request, or sent it where we may not go": len(refused),
        "a Scrapy component raised KeyError": 1,
        "forbidden by robots.txt": 1,
    }
    first, second = (hit.at for hit in site.hits if hit.path == "/twice")
    assert second - first > 0.1


def test_the_http_cache_answers_a_second_crawl_without_its_delay(web, crawl, tmp_path):
    site = web.serve(department(3) | {"/sitemap.xml": Reply(status=404)})
    cache = {"HTTPCACHE_ENABLED": 1, "HTTPCACHE_DIR": tmp_path / "cache"}
    crawl(site, **cache)
    site.hits.clear()
    # At this delay, the six requests would outlast the command's time limit.
    crawl(site, "--delay", 60, folder="again", **cache)
    assert site.hits == []
    assert contents(tmp_path / "again") == contents(tmp_path / "c") != []


def test_scrapy_s_own_download_handler(web, crawl, tmp_path):
    site = web.serve(department(2) | CLOSED)
    site.routes["/"] += linking("/closed", "/gone")
    handler = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"
    done = crawl(site, "--delay", 0.1, DOWNLOAD_HANDLERS={"http": handler})
    assert done.reasons(site) == {"forbidden by robots.txt", "HTTP 404"}
    assert min(later.at - earlier.at for earlier, later in pairwise(site.hits)) >= 0.1
    succeed("crawl", site.url, "--delay", 0, "-d", tmp_path / "plain")
    assert contents(tmp_path / "c") == contents(tmp_path / "plain")


def test_an_extension_can_stop_the_crawl_which_then_resumes(web, crawl, tmp_path):
    site = web.serve(department(60), latency=0.02)
    assert "has closed the spider" in crawl(site, CLOSESPIDER_PAGECOUNT=5).log
    assert len(site.paths) < 60
    assert len(Crawl(tmp_path / "c").rows) == 61


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("HTTPCACHE_ENABLED", "takes NAME=VALUE"),
        ("DOWNLOADER_MIDDLEWARES=ours.Tagging", "must be a JSON object"),
        ('EXTENSIONS={"missing.Thing": 1}', "No module named 'missing'"),
        ('DOWNLOAD_HANDLERS={"http": "missing.Thing"}', "No module named 'missing'"),
    ],
)
def test_a_setting_that_cannot_work_is_named_and_nothing_is_fetched(web, tmp_path, setting, cause):
    site = web.serve(department(1))
    flags = ["--scrapy", setting, "--scrapy", "TWISTED_REACTOR_ENABLED=0"]
    assert cause in refuse("crawl", site.url, *flags, "-d", tmp_path)
    assert site.hits == []


def test_scrapy_opens_no_port_whatever_is_set(web, tmp_path):
    ports = []

    def top(_):
        ports.append(
            [each for each in psutil.Process(process.pid).net_connections() if not each.raddr]
        )
        return "Hello"

    site = web.serve({"/": top})
    flags = [f"--scrapy={name}_ENABLED=1" for name in ("TELNETCONSOLE", "REMOTE_CONTROL")]
    console = json.dumps({"scrapy.extensions.telnet.TelnetConsole": 0})
    flags += ["--scrapy", f"EXTENSIONS={console}", "--delay", 0, "-d", tmp_path]
    with started("crawl", site.url, *flags, log=tmp_path / "log") as process:
        assert process.wait(120) == 0
    assert ports == [[]]
