import numpy as np
import pytest

from homepager.classify.held_out import NO_FILTER, parse_filter
from homepager.errors import HomepagerError
from homepager.filtering.rough import PLACES, STRUCTURE, RoughFilter, evidence, rough_scores
from homepager.filtering.site import build_site
from tests.classify.invented import PROFILE, html, labelled, model, number_of, site_of

COLUMNS = [*(f"{each.name} in {place}" for place in PLACES for each in PROFILE.lists), *STRUCTURE]


def evidence_of(pages, path):
    site = site_of(pages)
    row = evidence(site, "C2", PROFILE)[number_of(site, path)]
    return {name for name, value in zip(COLUMNS, row, strict=True) if value}


def test_the_thesis_filter_counts_the_lists_of_a_page_and_its_components():
    site = site_of(
        {
            "/a/": html("A", "<p>Professor<p>Prof", {"more.html": "More"}),
            "/a/more.html": html("B", "<p>Biography<p>Publications<p>Teaching"),
        }
    )
    grouped = rough_scores(site, RoughFilter(), PROFILE)
    assert grouped.scores.tolist() == [4, 3]
    assert grouped.passed.tolist() == [True, False]
    assert rough_scores(site, RoughFilter("SPM", 4), PROFILE).scores.tolist() == [1, 3]


@pytest.mark.parametrize(
    ("body", "pages"),
    [("<nav>Publications</nav>", 1), ("<p>Publications", 5)],
    ids=["nav", "repeat"],
)
def test_a_menu_is_not_a_pages_own_text(body, pages):
    site = {f"/{n}.html": html("A", body) for n in range(pages)}
    site["/0.html"] = html("A", f"{body}<p>Professor")
    found = evidence_of(site, "/0.html")
    assert {"achievement in anywhere", "title in own text"} <= found
    assert "achievement in own text" not in found


@pytest.mark.parametrize(
    ("path", "title", "present", "absent"),
    [
        ("/~ann/", "Ann B. Quill", {"user's top", "name in title"}, {"deep below a user"}),
        ("/~ann/a/b.html", "On the use of soil", {"deep below a user"}, {"name in title"}),
        ("/staff/yamada.html", "山田　花子 | 研究室", {"people", "name in title"}, {"news"}),
        ("/profile.php?id=1234", "", {"people", "query"}, {"number"}),
        ("/postdocs/ann", "", set(), {"news", "works"}),
        ("/news/2020/open-day", "", {"news", "number"}, {"people"}),
    ],
)
def test_clues_in_the_url_and_title(path, title, present, absent):
    found = evidence_of({path: html(title)}, path)
    assert present <= found
    assert not absent & found


def test_the_learned_filter_scores_homepages_above_other_pages_of_a_new_site():
    new = labelled("new.example")
    found = rough_scores(new.site, model().rough, PROFILE)
    positive = np.array([new.labels[n] for n in sorted(new.labels)])
    assert found.scores[positive].min() > found.scores[~positive].max()
    assert not found.passed[~positive].any()


def test_a_site_without_pages_has_no_scores():
    assert rough_scores(build_site("new.example", []), model().rough, PROFILE).scores.size == 0


@pytest.mark.parametrize(
    ("spec", "meant"),
    [("thesis", RoughFilter("C2", 4)), (" None", NO_FILTER), ("SPM:3", RoughFilter("SPM", 3))],
)
def test_filters_by_name(spec, meant):
    assert parse_filter(spec, model().rough) == meant


@pytest.mark.parametrize("spec", ["", "C2", "C2:x", "C2:-1", "C2:nan", "C9:4"])
def test_a_mistyped_filter_is_refused(spec):
    with pytest.raises(HomepagerError, match="is not a"):
        parse_filter(spec, NO_FILTER)
