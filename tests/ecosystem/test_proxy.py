"""Crawls through a real forward proxy."""

import pytest

from tests.cli import Crawl, refuse, succeed
from tests.crawler.test_faults import tls_context
from tests.services import Proxy, free_port
from tests.web import department, linking


@pytest.mark.parametrize("flags", [[], ["--scrapy", "LOG_LEVEL=ERROR"]], ids=["plain", "stock"])
def test_http_https_and_no_proxy(web, tmp_path, flags):
    plain, secure = web.serve(department(1)), web.serve(department(1, 1), tls=tls_context(tmp_path))
    direct = web.serve(department(1, 2), address=("127.0.0.2", 0))
    seeds = [site.url for site in (plain, secure, direct)]
    with Proxy() as proxy:
        variables = {"http_proxy": proxy.url, "HTTPS_PROXY": proxy.url, "no_proxy": "127.0.0.2"}
        crawl = Crawl(tmp_path, *seeds, "--delay", 0, "--allow-old-tls", *flags, env=variables)
        assert f"CONNECT {secure.name}" in proxy.log
    assert len(crawl.rows) == 6
    assert all("tinyproxy" in hit.headers["Via"] for hit in plain.hits)
    assert not any("Via" in hit.headers for hit in direct.hits)
    assert not any("Proxy-Authorization" in hit.headers for hit in secure.hits + direct.hits)


def test_the_proxy_resolves_what_we_cannot_and_the_address_rules_hold(web, tmp_path, monkeypatch):
    behind = web.serve({"http://unknown.uni.test:80/": linking("http://intranet.uni.test/")})
    with Proxy(f"Upstream http {behind.name}") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        crawl = Crawl(tmp_path, "http://unknown.uni.test/", "http://uni.test/", "--delay", 0)
        assert "intranet" not in proxy.log
    assert list(crawl.rows) == ["http://unknown.uni.test/"]
    assert crawl.reasons("intranet.uni.test") == {"leads to a private address"}


def test_a_proxy_that_fails_is_named_and_the_demo_needs_none(web, tmp_path, monkeypatch):
    site = web.serve(department(1))
    with Proxy() as proxy:
        monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy.port}")
        assert "the proxy answered HTTP 407" in refuse(
            "crawl", site.url, "--delay", 0, "-d", tmp_path
        )
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    assert "cannot connect to the proxy" in refuse("crawl", site.url, "-d", tmp_path)
    assert site.hits == []
    assert "Elena Marchwood" in succeed("demo", cwd=tmp_path).stdout
