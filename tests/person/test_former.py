import pytest

from tests.documents.invented import html
from tests.person.test_describe import person_of

LINK = '<p><a href="/people/a.html">Wen Qiao</a></p>'
NAME_AS_HEADING = '<h2><a href="/people/a.html">Wen Qiao</a></h2>'


def page(text=""):
    return html("Wen Qiao | Tides Lab", f"<h1>Wen Qiao</h1><p>{text}</p>")


@pytest.mark.parametrize(
    ("text", "is_former"),
    [
        ("Alumni", True),
        ("Former PhD student", True),
        ("Engineer at Harbour Ltd, former postdoc at Tides (2019-2022)", True),
        ("I have moved to Southfen University.", True),
        ("formerly Research Assistant", True),
        ("ehem. Wissenschaftliche Mitarbeiterin", True),
        ("Now at Harbour Ltd", True),
        ("Lecturer, formerly postdoc at Southfen University", False),
        ("PhD student", False),
        ("Lecturer, former postdoc at Southfen University", False),
        ("Professor and former dean", False),
        ("I am a lecturer. Formerly I was a postdoc.", False),
        ("Alumni Professor of Physics", False),
        ("Professor</p><h2>Alumni</h2><p>Tomas Lindqvist", False),
        ('<a href="/alumni/">Alumni</a>', False),
    ],
)
def test_the_top_lines(text, is_former):
    person = person_of(page(text))
    assert person.former is is_former
    assert person.sources.get("former") == ("text" if is_former else None)


@pytest.mark.parametrize(
    ("path", "is_former"),
    [("/alumni/a.html", True), ("/former-members/a/", True), ("/transformer/a.html", False)],
)
def test_the_url(path, is_former):
    assert person_of(page(), path=path).former is is_former


@pytest.mark.parametrize(
    ("body", "is_former"),
    [
        (f"<h2>Members</h2><h2>Alumni</h2>{LINK}", True),
        (f"<h2>Former members</h2><h3>PhD students</h3>{LINK}", True),
        (f"<h2>卒業生</h2>{LINK}", True),
        (f"<h2>Members</h2>{LINK}<h2>Alumni</h2>", False),
        (f"<h2>Alumni</h2><h2>Visitors</h2>{LINK}", False),
        (f"<h2>Postdocs</h2>{LINK}<h2>Alumni</h2>{LINK}", False),
        (f"<h2>Members and alumni</h2>{LINK}", False),
        (f"<h2>Past projects</h2>{LINK}", False),
    ],
)
def test_the_heading_in_a_list(body, is_former):
    assert person_of(page(), {"/people/": html("People", body)}).former is is_former


def test_a_colleagues_former_student_who_is_on_the_staff_has_not_left():
    lists = {
        "/~tomas/": html("Tomas Lindqvist", f"<h2>Former students</h2>{LINK}"),
        "/faculty/": html("Faculty", LINK),
    }
    assert person_of(page(), lists).former is False


@pytest.mark.parametrize(
    ("body", "is_former"),
    [
        (f"<p>Current members:</p><p>Tomas Lindqvist</p><p>Past members:</p>{LINK}", True),
        (f"<p>Alumni</p><p>Tomas Lindqvist</p><p>Visiting faculty</p>{LINK}", False),
        (f"<p>Tomas Lindqvist (alumnus)</p>{LINK}", False),
        (f"<h2>Alumni</h2><h2>Tomas Lindqvist</h2>{NAME_AS_HEADING}", True),
        (f"<h2>Alumni</h2><h2>Tomas Lindqvist</h2><h2>Postdocs</h2>{NAME_AS_HEADING}", False),
        (f"<h2>Alumni</h2>{LINK}<h2>Papers</h2>{LINK}", True),
        ('<h2>Alumni</h2><p>Tomas Lindqvist, advised by Wen Qiao</p><a href="a.html">x</a>', False),
    ],
)
def test_lists_of_other_shapes(body, is_former):
    assert person_of(page(), {"/people/": html("People", body)}).former is is_former


def test_a_list_whose_url_says_alumni():
    assert person_of(page(), {"/people/alumni/": html("Tides Lab", LINK)}).former


def test_an_index_of_authors_is_no_list_of_present_members():
    lists = {
        "/people/": html("People", f"<h2>Alumni</h2>{LINK}"),
        "/authors/": html("Authors", LINK),
    }
    assert person_of(page(), lists).former


def test_a_list_that_no_longer_links_to_the_page():
    lists = {"/people/": html("People", "<h2>Alumni</h2><p>Wen Qiao</p>")}
    assert person_of(page('<a href="/people/">People</a>'), lists).former


def test_an_earlier_move_in_a_long_biography_is_no_notice():
    assert not person_of(page("I study tides. " * 8 + "I have moved to optics. " * 5)).former
