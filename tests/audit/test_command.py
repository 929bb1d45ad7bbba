import csv
import json

from tests.cli import refuse, succeed
from tests.review.invented import Invented, campus, collect, write_labels
from tests.web import department, linking

PAGES = campus(600)


def test_answers_certify_and_status_agrees(tmp_path):
    collect(tmp_path, PAGES).database.close()
    answers = write_labels(tmp_path / "answers.csv", PAGES)
    result = succeed("audit", "-d", tmp_path, "--answers", answers, "--seed", 1, "--json")
    certificate = json.loads(result.stdout)
    assert certificate["certified"]
    assert "Expect about" in result.stderr.splitlines()[0]
    assert json.loads((tmp_path / "certificate.json").read_text()) == certificate
    page = (tmp_path / "certificate.html").read_text()
    for words in ("Certified on this collection", "Estimated from other sites", "pages crawled"):
        assert words in page
    status = json.loads(succeed("status", "-d", tmp_path, "--json").stdout)
    assert status["audit"].items() <= certificate.items()


def test_a_sheet_goes_out_and_comes_back_half_filled(tmp_path):
    collect(tmp_path, PAGES).database.close()
    heading, *rows = csv.reader(succeed("audit", "-d", tmp_path, "--sheet").stdout.splitlines())
    rows[0][1], rows[1][1], rows[2][1] = "Yes", "×", "unsure"
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("\r\n".join(map(";".join, [heading, *rows])), encoding="utf-8-sig")
    found = json.loads(succeed("audit", "-d", tmp_path, "--answers", sheet, "--json").stdout)
    assert (found["judged"], found["left_out"], found["waiting"]) == (2, 1, len(rows) - 3)


def test_bad_answers_are_refused_before_anything_is_frozen(tmp_path):
    collect(tmp_path, PAGES[:5]).database.close()
    (tmp_path / "bad.csv").write_text("url,label\nhttp://s0.test/p0,perhaps\n")
    assert "line 2" in refuse("audit", "-d", tmp_path, "--answers", tmp_path / "bad.csv")
    assert json.loads(succeed("status", "-d", tmp_path, "--json").stdout)["audit"] is None


def test_known_homepages_are_traced_through_the_classifier(tmp_path):
    lost = {
        stage: Invented(f"http://a.test/{stage}", "negative", decider=stage)
        for stage in ("filter", "cascade", "model")
    }
    found = Invented("http://a.test/found/", "positive")
    lost["uncertain"] = Invented("http://a.test/doubt")
    lost["grouped"] = Invented("http://a.test/found/cv", "positive", entry=found.url)
    collect(tmp_path, [found, *lost.values()]).database.close()
    urls = ["https://www.a.test/found/index.html", *(page.url for page in lost.values())]
    (tmp_path / "known.txt").write_text("\n".join(urls))
    result = succeed("audit", "-d", tmp_path, "--known", tmp_path / "known.txt", "--json")
    report = json.loads(result.stdout)
    assert (report["found"], report["known"]) == (1, 6)
    assert {m["lost_at"]: m["url"] for m in report["misses"]} == {s: p.url for s, p in lost.items()}


def test_known_homepages_are_traced_through_a_crawl(tmp_path, web):
    routes = department(1)
    homepage = list(routes)[1]
    routes["/"] = linking(homepage, "/private/", "/lost")
    site = web.serve(routes | {"/robots.txt": "User-agent: *\nDisallow: /private/"})
    succeed("crawl", "-d", tmp_path, "--delay", 0, site.url)
    fates = {
        "/private/": "robots.txt",
        "/private/someone/": "robots.txt",
        "/lost": "fetch failed",
        "/unlinked": "never crawled",
    }
    known = tmp_path / "known.csv"
    known.write_text("name,homepage\n" + "".join(f"A B,{site.origin}{path}\n" for path in fates))
    report = json.loads(succeed("audit", "-d", tmp_path, "--known", known, "--json").stdout)
    assert {m["url"].removeprefix(site.origin): m["lost_at"] for m in report["misses"]} == fates
    assert "Found 0 of 4" in succeed("audit", "-d", tmp_path, "--known", known).stdout


def test_the_files_name_their_subject_and_go_stale_with_a_crawl(tmp_path, web):
    site = web.serve(department(4))
    banned = web.serve({"/robots.txt": "User-agent: *\nDisallow: /"})
    succeed("crawl", site.url, banned.url, "--delay", 0, "-d", tmp_path)
    lines = (f"{site.origin}{path},{'no' if path == '/' else 'yes'}\n" for path in site.routes)
    (tmp_path / "answers.csv").write_text("".join(lines))
    answers = "--answers", tmp_path / "answers.csv", "--who", "A <b>librarian"
    printed = succeed("audit", *answers, "-d", tmp_path).stdout
    assert f"{banned.name} (forbidden by robots.txt)" in printed
    stored = json.loads((tmp_path / "certificate.json").read_text())
    assert (stored["certified"], stored["sites"]) == (True, [site.name])
    page = (tmp_path / "certificate.html").read_text()
    for text in (tmp_path.name, banned.name, "A &lt;b&gt;librarian", stored["frozen_at"][:10]):
        assert text in page

    site.routes |= department(5)
    succeed("recrawl", "--all", "-d", tmp_path)
    stored = json.loads((tmp_path / "certificate.json").read_text())
    assert (stored["certified"], stored["stale"]) == (False, True)
    assert "Certified" not in (tmp_path / "certificate.html").read_text()
