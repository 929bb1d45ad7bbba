"""Pages that say nothing without scripts, but for their markup. No browser reads them."""

import json

import pytest

from tests.archives import on_host, write_warc
from tests.cli import contents, succeed
from tests.web import Reply, word

POSITIONS = ("Professor", "Associate Professor", "Senior Lecturer", "Research Fellow")
GIVEN = ("Miriam", "Daniel", "Priya", "Thomas", "Elena", "Samuel")
FAMILY = ("Oakhollow", "Thornquist", "Vellancourt", "Marchwood")
PLACE = "Larkfield University"
PEOPLE = {
    f"/people/{n}": (f"{GIVEN[n % 6]} {FAMILY[n // 6]}", POSITIONS[n % 4], PLACE) for n in range(24)
}


def shell(markup, title="Larkfield"):
    return f'<title>{title}</title><div id="root"></div>{markup}<script src="/app.js"></script>'


def json_ld(item):
    block = json.dumps({"@context": "https://schema.org"} | item)
    return f'<script type="application/ld+json">{block}</script>'


def person(name, position, place):
    affiliation = {"@type": "Organization", "name": place}
    return {"@type": "Person", "name": name, "jobTitle": position, "affiliation": affiliation}


def bare(*facts):
    return json_ld(person(*facts))


def full(name, *facts):
    more = {
        "description": f"{name} studies {word(name)} systems.",
        "knowsAbout": ["Algorithms", f"{word(name)} systems"],
        "alumniOf": "Eastmere University",
        "email": f"{word(name)}@larkfield.example",
    }
    return json_ld({"@type": "ProfilePage", "mainEntity": person(name, *facts) | more})


def microdata(name, position, place):
    return (
        '<div itemscope itemtype="https://schema.org/Person">'
        f'<meta itemprop="name" content="{name}"><meta itemprop="jobTitle" content="{position}">'
        '<div itemprop="affiliation" itemscope itemtype="https://schema.org/Organization">'
        f'<meta itemprop="name" content="{place}"></div></div>'
    )


def accepted(folder, origin):
    return {
        row.url.removeprefix(origin): (row.name, row.position, row.affiliation)
        for row in contents(folder)
        if row.verdict == "positive"
    }


def ingest(folder, pages):
    archive = write_warc(folder / "site.warc", on_host("larkfield.test", pages))
    succeed("ingest", archive, "-d", folder)
    return accepted(folder, "http://larkfield.test")


@pytest.mark.parametrize("markup", [bare, full, microdata])
@pytest.mark.parametrize("is_listed", [True, False])
def test_ingested(tmp_path, markup, is_listed):
    pages = {path: shell(markup(*facts)) for path, facts in PEOPLE.items()}
    listing = "".join(f'<li><a href="{path}">{facts[0]}</a>' for path, facts in PEOPLE.items())
    top = f"<title>People</title><ul>{listing}</ul>" if is_listed else shell("")
    assert ingest(tmp_path, pages | {"/": top}) == PEOPLE


def test_crawled_by_its_sitemap(web, tmp_path, monkeypatch):
    monkeypatch.setenv("HOMEPAGER_BROWSER", "none")
    site = web.serve({path: shell(bare(*facts)) for path, facts in PEOPLE.items()})
    urls = "".join(f"<url><loc>{site.origin}{path}</loc></url>" for path in PEOPLE)
    sitemap = Reply(f"<urlset>{urls}</urlset>", headers={"Content-Type": "application/xml"})
    site.routes |= {"/": shell(""), "/sitemap.xml": sitemap}
    succeed("crawl", site.url, "--delay", 0, "-d", tmp_path)
    assert accepted(tmp_path, site.origin) == PEOPLE
    assert "/app.js" not in site.paths
    told = succeed("explain", f"{site.origin}/people/0", "-d", tmp_path).stdout
    assert "its markup describes a researcher" in told


def test_support_staff_are_not_accepted(tmp_path):
    pages = {path: shell(bare(facts[0], "Secretary", PLACE)) for path, facts in PEOPLE.items()}
    assert ingest(tmp_path, pages | {"/": shell("")}) == {}


AUTHOR = person(*PEOPLE["/people/0"])


@pytest.mark.parametrize(
    "item",
    [
        {"@type": "BlogPosting", "author": AUTHOR},
        {"@graph": [{"@type": "WebSite"}, {"@type": "Person", "name": AUTHOR["name"]}]},
        {"@graph": [{"@type": "BlogPosting", "author": {"@id": "#a"}}, AUTHOR | {"@id": "#a"}]},
    ],
    ids=["author", "name alone", "author by reference"],
)
@pytest.mark.parametrize("posts", [1, 6])
def test_a_blog_that_names_its_author_is_no_homepage(tmp_path, item, posts):
    pages = {f"/{word(n)}/": shell(json_ld(item), f"Notes on {word(n)}") for n in range(posts)}
    assert ingest(tmp_path, pages | {"/": shell("")}) == {}
