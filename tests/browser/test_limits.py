"""No page can hold up a crawl, and no browser outlives one."""

import psutil
import pytest

from homepager.settings import limits
from tests.browser.pages import application, data, shell
from tests.cli import Crawl, started
from tests.services import wait_until
from tests.web import linking

GREEDY = "const all = []; for (;;) all.push(new Uint8Array(2 ** 25).fill(1));"
POLLING = """
document.querySelector("main").innerText = "This page asks for news all the time.";
const ask = (n) => fetch(`/news?${n}`).then(() => ask(n + 1));
ask(0);"""
ENDLESS = """
let n = 0;
const main = document.querySelector("main");
const letters = () => (n++).toString(26).replace(/\\d/g, "x");
function more() {
  for (let k = 0; k < 3; k++) main.innerHTML += `<a href=/p/${n}>Miriam Ro${letters()}</a>`;
}
more();
document.body.insertAdjacentHTML("beforeend", "<button onclick=more()>Load more</button>");"""


def test_pages_that_loop_or_eat_memory_are_named_and_the_others_read(web, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SCRIPT_SECONDS", 8)
    monkeypatch.setattr(limits, "SCRIPT_MEMORY_BYTES", 2**29)
    monkeypatch.setattr(limits, "LIST_STEPS", 3)
    monkeypatch.setattr(limits, "SCRIPT_REQUESTS", 20)
    codes = {"loop": "for (;;);", "memory": GREEDY, "polling": POLLING, "endless": ENDLESS}
    sites = {name: web.serve({"/": shell(code), "*": data([])}) for name, code in codes.items()}
    sites["sound"] = web.serve(application(3))
    crawl = Crawl(tmp_path, *(site.url for site in sites.values()), "--delay", 0)
    reasons = {name: " ".join(crawl.reasons(site)) for name, site in sites.items()}
    assert "its scripts ran for more than" in reasons["loop"]
    assert "it crashed the browser" in reasons["memory"]
    assert "its list goes on after" in reasons["endless"]
    assert len(sites["endless"].paths) == 1 + 4 * 3
    assert len(sites["polling"].paths) == 1 + 20
    assert (reasons["sound"], crawl.status["totals"]["positive"]) == ("", 3)


def browser_of(process, name="chrom"):
    found = psutil.Process(process.pid).children(recursive=True)
    return [each for each in found if each.cmdline() and name in each.cmdline()[0]]


@pytest.mark.parametrize("victim", ["chrom", "node"])
def test_a_crawl_survives_its_browser(web, tmp_path, victim):
    site = web.serve(application(8), latency=0.1)
    with started("crawl", site.url, "--delay", 0, "-d", tmp_path, log=tmp_path / "log") as process:
        wait_until(lambda: any(path.startswith("/api/people") for path in site.paths))
        browser_of(process, victim)[0].kill()
        assert process.wait(120) == 0
    assert "8 homepages" in (tmp_path / "log").read_text()


def test_no_browser_outlives_a_killed_crawl(web, tmp_path):
    site = web.serve({"/": linking("/a"), "/a": shell("fetch('/began').then(() => { for (;;); })")})
    with started("crawl", site.url, "--delay", 0, "-d", tmp_path, log=tmp_path / "log") as process:
        wait_until(lambda: "/began" in site.paths)
        assert browser_of(process)
        left = psutil.Process(process.pid).children(recursive=True)
        process.kill()

    def has_ended(each):
        try:
            return each.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(has_ended, left)), "the browser to end", 60)
