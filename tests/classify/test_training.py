import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from homepager.classify import verdicts
from homepager.classify.evaluation.cross_validation import cross_validate, tokenised
from homepager.classify.evaluation.keywords import examine_keywords
from homepager.classify.evaluation.measures import measure
from homepager.classify.features import vectors
from homepager.classify.features.sets import feature_set
from homepager.classify.features.site_view import SiteView
from homepager.classify.features.sources import SOURCES
from homepager.classify.training.folds import split
from homepager.classify.training.sample import Sample
from homepager.classify.training.trainer import train_model
from homepager.classify.training.tuning import design
from homepager.errors import HomepagerError
from homepager.filtering.rough import rough_scores
from homepager.settings.profile import KeywordList, Profile
from tests.classify.invented import HOSTS, PROFILE, RECIPE, labelled, model, sample

THESIS = replace(
    RECIPE,
    features=feature_set("o-i-e-1_tag_real"),
    cascade=feature_set("u-1_tag"),
    tuning="c-j",
    filter="none",
)


@given(st.lists(st.tuples(st.sampled_from(HOSTS), st.booleans()), min_size=1), st.integers(2, 6))
def test_folds_hold_each_scored_page_once_and_never_split_a_host(chosen, count):
    sites = [replace(labelled(host), always_train=always) for host, always in chosen]
    pages = Sample(sites, PROFILE)
    folds = split(pages, np.full(pages.size, True), count)
    assert (sum(folds, np.zeros(pages.size))[pages.scored] == 1).all()
    for fold in folds:
        assert not set(pages.host[fold]) & set(pages.host[~fold])


def test_held_out_sites_leave_no_trace_in_the_model():
    among = sample().by_page([host != HOSTS[-1] for host in HOSTS])
    without = Sample(list(map(labelled, HOSTS[:-1])), PROFILE)
    with_hidden = train_model(sample(), RECIPE, among)
    assert with_hidden.fingerprint == train_model(without, RECIPE).fingerprint


def test_always_trained_sites_set_no_threshold():
    sites = [replace(labelled(host), always_train=host == HOSTS[0]) for host in HOSTS]
    held_out = train_model(Sample(sites, PROFILE), RECIPE).held_out
    assert len(held_out.positive) == sum(len(each.labels) for each in sites[1:])


def test_no_term_comes_from_fewer_than_three_hosts():
    presence = sample().terms("text")
    kept = set(model().final.vocabularies["text"].terms)
    for column, term in enumerate(presence.terms):
        hosts = set(sample().host[presence.presence[:, column].nonzero()[0]])
        assert (term in kept) == (len(hosts) >= 3)


def test_too_few_hosts_say_how_many_more():
    twice = [labelled(host) for host in HOSTS[:2]] * 3
    with pytest.raises(HomepagerError, match="from at least 2 more hosts"):
        train_model(Sample(twice, PROFILE), RECIPE)


@pytest.mark.parametrize("recipe", [RECIPE, THESIS], ids=["default", "thesis"])
def test_classifying_in_batches_sees_the_features_that_training_saw(recipe, monkeypatch):
    monkeypatch.setattr(vectors, "PAGES_AT_ONCE", 5)
    stage, site = train_model(sample(), recipe).final, sample().sites[0].site
    rows = design(sample(), stage.features, sample().labelled)[1][: len(site.pages)]
    found = vectors.margins(stage, SiteView(site), np.full(len(site.pages), True))
    assert len(found) == (3 if recipe.tuning == "c-j" else 1)
    for scores, classifier in zip(found, stage.classifiers, strict=True):
        assert scores == pytest.approx(rows @ classifier.vector + classifier.bias)


def watch_tokenising(monkeypatch, view):
    """A mask that fills in as pages' whole texts are tokenised."""
    mask = np.zeros(len(view.site.pages), dtype=bool)

    def noting(read):
        def noted(*arguments):
            mask[arguments[-1]] = True
            return read(*arguments)

        return noted

    view.body = noting(view.body)
    monkeypatch.setitem(SOURCES, "plain text", noting(SOURCES["plain text"]))
    return mask


def test_only_the_pages_that_survive_the_cascade_are_tokenised(monkeypatch):
    view = SiteView(labelled("new.example").site)
    passed = np.arange(len(view.site.pages)) % 2 == 0
    read = watch_tokenising(monkeypatch, view)
    scores = verdicts.score_site(model(), view, passed)
    assert read.tolist() == scores.survivors(model().point.thresholds).tolist()
    assert not read[~passed].any()


def test_the_reported_count_of_tokenised_pages_includes_the_neighbours_read(monkeypatch):
    one = Sample([labelled("new.example")], PROFILE)
    stage, view = train_model(sample(), THESIS).final, SiteView(one.sites[0].site)
    wanted = np.arange(one.size) == one.size - 1
    read = watch_tokenising(monkeypatch, view)
    vectors.margins(stage, view, wanted)
    assert read.sum() > 1
    assert tokenised(one, stage.features, wanted).tolist() == read.tolist()


def test_cross_validation_counts_what_the_filter_loses_as_misses():
    recipe = replace(RECIPE, filter="SPM:13")
    found = measure(sample(), recipe, cross_validate(sample(), recipe, 2), tuned_on_test=False)
    assert (found.recall, found.assured_recall, found.assured_precision) == (0, 0, None)
    assert {mistake.decided_by for mistake in found.worst_misses} == {"filter"}


def test_keywords_are_tested_and_missing_ones_proposed():
    profile = Profile("p", (KeywordList("a", keywords=("interests", "syllabus", "zebra")),))
    report = examine_keywords(Sample(sample().sites, profile), 100)
    findings = [each.finding for each in report.lists["a"]]
    assert findings == ["significant", "commoner in negatives", "never seen"]
    proposed = {each.keyword for each in report.proposed}
    assert "phd" in proposed
    assert not proposed & {"interests", "homework"}


def test_a_classified_site_is_freed_without_the_cycle_collector():
    trained, site = model(), replace(labelled("new.example").site)
    remains = weakref.ref(site)
    gc.disable()
    try:
        verdicts.classify_site(trained, site, rough_scores(site, trained.rough, PROFILE))
        del site
        assert remains() is None
    finally:
        gc.enable()
