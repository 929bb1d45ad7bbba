"""One crawl of broken and old-fashioned sites. Each fault is recorded, and its site finishes."""

import gzip
import os
import ssl
import time
import warnings
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from homepager.demo import japanese
from homepager.settings import limits
from tests.cli import Crawl, run, succeed
from tests.services import free_port, make_certificate
from tests.web import Reply, Web, department, linking, redirect

ENCODINGS = ("utf-8", "shift_jis", "euc-jp", "iso-2022-jp", "utf-16")
JAPANESE = japanese.pages()["/staff/asahina.html"]


def stalled_body(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>")
    for _ in range(60):
        request.wfile.write(b".")
        time.sleep(0.2)


def endless_body(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    for _ in range(100):
        request.wfile.write(b" " * 2**20)


def short_body(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n<p>cut")


def not_http(request):
    request.wfile.write(os.urandom(100))


FAULTS = {
    "/stalled-body": (stalled_body, "timed out"),
    "/endless-body": (endless_body, "larger than 10 MB"),
    "/short-body": (short_body, "broken answer"),
    "/not-http": (not_http, "broken answer"),
    "/huge-body": (Reply(b" " * (limits.BODY_BYTES + 1)), "larger than 10 MB"),
    "/gzip-bomb": (
        Reply(gzip.compress(b" " * 60 * 2**20), headers={"Content-Encoding": "gzip"}),
        "larger than 20 MB when unpacked",
    ),
    "/false-gzip": (Reply("plain", headers={"Content-Encoding": "gzip"}), "broken answer"),
    "/deep-nesting": ("<div>" * 200_000, "nested deeper than 5,000 tags"),
    "/link-flood": ('<a href="/">x</a>' * 20_001, "more than 20,000 links"),
    "/self-redirect": (redirect("/self-redirect"), "redirect loop"),
    "/server-error": (Reply(status=500), "HTTP 500"),
    "/missing": (Reply(status=404), "HTTP 404"),
}


def sitemap(kind, *urls):
    entry = {"sitemapindex": "sitemap", "urlset": "url"}[kind]
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0"?><{kind} xmlns="{namespace}">{entries}</{kind}>'


def tls_context(folder, old=False):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*make_certificate(folder))
    if old:
        context.set_ciphers("ALL:@SECLEVEL=0")
        with warnings.catch_warnings(action="ignore"):
            context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1
    return context


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with Web() as web:
        sites = {
            path: web.serve({"/": linking(path, "/fine"), path: route, "/fine": "fine"})
            for path, (route, _) in FAULTS.items()
        }
        sites["loop"] = web.serve({"/": linking("/a"), "/a": redirect("/b"), "/b": redirect("/a")})
        sites["chain"] = web.serve(
            {"/": linking("/0"), "*": lambda r: redirect(f"/{int(r.path[1:]) + 1}")}
            | {"/robots.txt": Reply(status=404), "/sitemap.xml": Reply(status=404)}
        )
        sites["untrusted"] = web.serve({"/": "hello"}, tls=tls_context(folder))
        sites["old"] = web.serve(
            {
                "/": '<frameset><frame src="menu.html"><frame src="main.html"></frameset>',
                "/menu.html": linking(
                    "refresh.html", "研究/教員 一覧.html", "script.html", "a.pdf"
                ),
                "/main.html": "<font>" * 300
                + '<a href="unclosed">x</a></html><a href="after">x</a>',
                "/refresh.html": '<meta http-equiv="Refresh" content="0; URL=\'arrived.html\'">',
                quote("/研究/教員 一覧.html"): "list",
                "/script.html": '<div id="app"></div><script src="app.js"></script>',
                **dict.fromkeys(["/arrived.html", "/unclosed", "/after"], "here"),
            }
        )
        mapped = sites["mapped"] = web.serve({"/": "top", "/one": "one", "/two": "two"})
        mapped.routes |= {
            "/robots.txt": f"Sitemap: {mapped.url}index.xml",
            "/index.xml": sitemap("sitemapindex", *(mapped.url + n for n in ("a.gz", "b", "c"))),
            "/a.gz": Reply(
                gzip.compress(sitemap("urlset", f"{mapped.url}one").encode()),
                headers={"Content-Type": "application/gzip"},
            ),
            "/b": sitemap(
                "urlset", f"{mapped.url}two", "file:///etc/passwd", sites["old"].url + "x"
            ),
            "/c": "<urlset><url><lo",
        }
        for encoding in ENCODINGS:
            undeclared = JAPANESE.replace('<meta charset="utf-8">', "").encode(encoding)
            kind = {"Content-Type": f"text/html; charset={encoding}"}
            # The header holds against the page's <meta>.
            sites[f"declared {encoding}"] = web.serve(
                {"/": Reply(JAPANESE.encode(encoding), headers=kind)}
            )
            if encoding != "iso-2022-jp":
                sites[f"undeclared {encoding}"] = web.serve({"/": undeclared})
        dead = f"127.0.0.1:{free_port()}"
        seeds = [*(site.url for site in sites.values()), f"http://{dead}/", "unknown.test"]
        crawl = Crawl(folder / "c", *seeds, "--delay", 0, "--timeout", 3)
        yield SimpleNamespace(crawl=crawl, sites=sites, dead=dead)


def test_every_site_finishes(world):
    assert {site["state"] for site in world.crawl.sites.values()} == {"done"}


@pytest.mark.parametrize("path", FAULTS)
def test_a_faulty_page_is_skipped_with_its_reason(world, path):
    site = world.sites[path]
    assert world.crawl.paths(site) == {"/", "/fine"}
    assert world.crawl.reasons(site) == {FAULTS[path][1]}


def test_status_lists_the_reasons(world):
    text = succeed("status", "--all", "-d", world.crawl.folder).stdout
    for path, (_, reason) in FAULTS.items():
        assert any(reason in line and line.endswith(path) for line in text.splitlines())
    assert "Pages that need JavaScript: 1." in text


@pytest.mark.parametrize("name", ["loop", "chain"])
def test_redirects_end(world, name):
    assert world.crawl.reasons(world.sites[name]) == {"redirect loop"}
    assert len(world.sites[name].paths) <= limits.REDIRECTS + 2


def test_hosts_that_cannot_be_reached(world):
    assert world.crawl.reasons(world.dead) == {"cannot connect"}
    assert world.crawl.reasons("unknown.test") == {"no such host"}
    assert "--allow-old-tls" in world.crawl.reasons(world.sites["untrusted"]).pop()


def test_frames_refresh_broken_markup_and_japanese_paths(world):
    site = world.sites["old"]
    reached = {"/menu.html", "/arrived.html", "/unclosed", "/after", quote("/研究/教員 一覧.html")}
    assert reached <= world.crawl.paths(site)
    assert world.crawl.rows[f"{site.url}arrived.html"].aliases == [f"{site.url}refresh.html"]
    assert "/a.pdf" not in site.paths
    assert world.crawl.sites[site.name]["needs_script"] == 1


def test_sitemap_indexes_and_gzip(world):
    assert world.crawl.paths(world.sites["mapped"]) == {"/", "/one", "/two"}
    assert "/x" not in world.sites["old"].paths


def test_every_encoding_reads_as_the_same_page(world):
    urls = {site.url for name, site in world.sites.items() if "declared" in name}
    (row,) = (row for url, row in world.crawl.rows.items() if url in urls)
    assert {row.url, *row.aliases} == urls
    assert (row.title, row.language) == ("朝比奈 壮吾 | 雲雀野大学", "ja")


def test_old_tls_needs_the_option(web, tmp_path):
    site = web.serve(department(1), tls=tls_context(tmp_path, old=True))
    refused = run("crawl", site.url, "--delay", 0, "-d", tmp_path)
    assert refused.returncode == 2
    assert (
        refused.stderr == f"Warning: {site.name} gave no page: TLS failed (see --allow-old-tls).\n"
    )
    assert len(Crawl(tmp_path, "--allow-old-tls").paths(site)) == 2
