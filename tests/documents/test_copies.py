import pytest

from homepager import classify_pages
from homepager.filtering.copies import copies_among
from tests.documents.invented import site_of_pages
from tests.web import profile

HOST = "http://campus.example"


def kept(pages):
    rows = classify_pages((HOST + path, page) for path, page in pages.items())
    return [(row.url, len(row.members)) for row in rows if row.verdict != "negative"]


def test_a_second_copy_joins_the_homepage():
    pages = {"/staff/a.html": profile(), "/old/staff/a.html": profile(0, "<p>Updated in May")}
    assert kept(pages) == [(f"{HOST}/staff/a.html", 2)]


@pytest.mark.parametrize("people", [("Alice Quill", "Boris Marsh"), ("ليلى الحسيني", "فاطمة نور")])
def test_two_people_with_one_text_stay_apart(people):
    text = "<p>Professor<h2>Research interests</h2><p>" + "I study soil and its microbes. " * 20
    names = {f"/staff/{n}.html": name for n, name in enumerate(people)}
    pages = {path: f"<title>Profile</title><h1>{name}</h1>{text}" for path, name in names.items()}
    assert copies_among(site_of_pages(pages), [0, 1]) == []
