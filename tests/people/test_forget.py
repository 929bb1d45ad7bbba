"""`forget` erases a person, not a URL."""

import gzip

import pytest

from tests.cli import exported, succeed
from tests.people.invented import ORCID, OTHER_ORCID, homepage
from tests.recrawling import PATHS, Recrawler, list_people
from tests.web import department, profile, word

A, B, C = (f"http://{host}.larkfield.test/people/a.html" for host in ("cs", "law", "bio"))
ELSEWHERE, NEW = "http://eastmere.test/people/a.html", "http://cs.larkfield.test/people/new.html"
NAME = "Miriam Oakhollow"


def stored_text(folder):
    warcs = (gzip.decompress(file.read_bytes()) for file in folder.glob("warc/*"))
    return b"".join([*warcs, *(file.read_bytes() for file in folder.glob("*.sqlite*"))])


def test_all_pages_go_and_near_matches_are_named_and_stay(either_campus):
    campus = either_campus
    namesakes = {
        C: homepage(NAME, field="bees", unit="Zoology"),
        ELSEWHERE: homepage(NAME).replace("Larkfield", "Eastmere"),
    }
    campus.ingest({A: homepage(NAME, orcid=ORCID), B: homepage(NAME, field="law")} | namesakes)
    before = campus.rows()
    tried = campus.run("forget", A, "--dry-run")
    assert (tried.stdout.split(), campus.rows()) == ([A, B], before)
    done = campus.run("forget", before[A].person_id)
    assert done.stdout == tried.stdout
    assert all(url in done.stderr for url in namesakes)
    campus.run("reclassify")
    assert campus.groups() == [[C], [ELSEWHERE]]


def test_the_person_stays_out_under_new_urls_but_a_namesake_does_not(campus, tmp_path):
    campus.ingest({A: homepage(NAME, orcid=ORCID)})
    campus.label(f"url,position\n{A},Dean of Tapestry\n")
    campus.run("forget", A)
    abroad = homepage("Miriam Reed", field="tapestry", orcid=ORCID).replace("Larkfield", "Eastmere")
    namesake = homepage(NAME, field="bees", orcid=OTHER_ORCID)
    campus.ingest({NEW: homepage("Miriam OAKHOLLOW", field="tapestry"), ELSEWHERE: abroad})
    campus.ingest({C: namesake})
    assert campus.groups() == [[C]]
    text = stored_text(tmp_path / "collection").lower()
    assert b"bees" in text
    assert b"tapestry" not in text
    assert ORCID.encode() not in text


def test_a_recrawl_does_not_bring_the_person_back(web, tmp_path):
    recrawler = Recrawler(site := web.serve(department(4)), tmp_path)
    succeed("forget", site.origin + PATHS[0], *recrawler.place)
    recrawler.events()
    site.routes["/people/new.html"] = profile(0, "<p>I weave tapestry.</p>")
    list_people(site, *PATHS[1:4], "/people/new.html")
    assert recrawler.recrawl("--all") == set()
    assert f"Miriam {word(0).title()}" not in {row["name"] for row in exported(*recrawler.place)}
    assert b"tapestry" not in stored_text(tmp_path)
    recrawler.recrawl("--all")
    assert "/people/new.html" not in site.paths


def test_forgetting_a_newcomer_leaves_the_leaver_s_corrections(campus):
    campus.ingest({A: homepage(NAME)})
    campus.label(f"url,position\n{A},Dean\n")
    campus.ingest({A: homepage("Ann Reed"), NEW: homepage(NAME)})
    assert "of Ann Reed" in campus.run("forget", A).stderr
    assert [row.position for row in campus.rows().values()] == ["Dean"]


@pytest.mark.parametrize(("was", "now"), [("J. Reed", "J. Reed"), ("Ann Reed", "Ann Maria Reed")])
def test_initials_or_a_middle_name_do_not_bring_the_person_back(campus, was, now):
    campus.ingest({A: homepage(was), C: homepage(NAME)})
    campus.run("forget", A)
    campus.ingest({NEW: homepage(now)})
    assert campus.groups() == [[C]]
