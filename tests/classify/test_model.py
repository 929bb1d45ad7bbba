import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from homepager.classify.explanation import explain_page
from homepager.classify.model import adapt, dump_model, load_model
from homepager.classify.training.retraining import retrain
from homepager.errors import HomepagerError
from homepager.settings.profile import KeywordList, Profile, load_profile
from tests.classify.invented import SHIPPED, decisions, html, labelled, model, number_of, site_of

NEW = labelled("new.example")


def judgments(*hosts):
    return [(each.site, each.labels) for each in map(labelled, hosts)]


@pytest.mark.parametrize("rough", ["learned", "thesis", "none", "SPM:1"])
def test_a_saved_model_has_the_same_fingerprint_and_decisions(rough):
    saved = adapt(model(), filter=rough)
    loaded = load_model(dump_model(saved), "a.model")
    assert loaded.fingerprint == saved.fingerprint
    assert decisions(loaded, NEW.site) == decisions(saved, NEW.site)


@given(st.floats(0, 0.999))
def test_a_model_cut_short_is_refused(share):
    data = dump_model(model())
    with pytest.raises(HomepagerError, match=r"a\.model is (cut short|not a model)"):
        load_model(data[: int(share * len(data))], "a.model")


@pytest.mark.parametrize(("version", "cure"), [(b"\0\0", "train it again"), (b"\1\0", "upgrade")])
def test_another_format_names_the_cure(version, cure):
    magic, _, rest = dump_model(model()).partition(b"\n")
    with pytest.raises(HomepagerError, match=cure):
        load_model(magic + b"\n" + version + rest[2:], "a.model")


@pytest.mark.parametrize("fault", [{"weights": b"1234"}, {"calibration": (1.0,)}])
def test_a_model_whose_parts_do_not_fit_is_refused(fault):
    classifiers = (replace(model().final.classifiers[0], **fault),)
    broken = replace(model(), final=replace(model().final, classifiers=classifiers))
    with pytest.raises(HomepagerError, match="damaged"):
        load_model(dump_model(broken), "a.model")


def test_the_shipped_model_has_todays_features_and_profile():
    assert SHIPPED.final.features == model().final.features
    assert SHIPPED.cascade.features == model().cascade.features
    assert SHIPPED.profile == load_profile()


def test_the_shipped_model_keeps_the_homepages_of_a_new_site_and_accepts_nothing_else():
    for number, decision in enumerate(decisions(SHIPPED, NEW.site)):
        assert decision.verdict != ("negative" if NEW.labels[number] else "positive")
        assert (decision.probability is None) == (decision.decided_by != "model")
        assert 0 <= decision.rank <= 1


def test_the_shipped_model_reads_japanese():
    body = (
        "<h1>山田 花子</h1><p>例示大学 理学部 准教授<h2>研究分野</h2><p>土壌の微生物"
        "<h2>略歴</h2><p>2005年 博士(理学)<h2>論文</h2><h2>連絡先</h2>"
    )
    news = html("お知らせ", "<h1>セミナーを開催します</h1><p>日時と会場は後日お知らせします")
    site = site_of({"/~yamada/": html("山田 花子", body), "/news/2020/1.html": news})
    assert [each.verdict for each in decisions(SHIPPED, site)] == ["negative", "positive"]


def test_a_looser_target_leaves_fewer_pages_to_people():
    loose = adapt(SHIPPED, precision=0.98, recall=0.9)
    assert loose.final == SHIPPED.final
    assert loose.estimate.uncertain_share < SHIPPED.estimate.uncertain_share
    assert 0.96 <= loose.estimate.precision < SHIPPED.estimate.precision
    assert loose.estimate.recall >= 0.9
    assert adapt(loose, precision=0.99, recall=0.95).fingerprint == SHIPPED.fingerprint


def test_a_target_beyond_the_labels_is_refused():
    with pytest.raises(HomepagerError, match=r"ask for less.*label at least 950 more positive"):
        adapt(model(), precision=0.999)


def test_other_lists_need_another_filter():
    profile = Profile("other", (KeywordList("a", keywords=("soil",)),))
    with pytest.raises(HomepagerError, match="--filter none"):
        adapt(model(), profile=profile)
    assert adapt(model(), profile=profile, filter="none").profile == profile


def test_an_explanation_names_the_neighbour_that_gave_a_keyword():
    site = site_of(
        {"/~al/": html("Alice Quill", "Professor", {"a.html": "More"}), "/~al/a.html": "Teaching"}
    )
    found = explain_page(SHIPPED, site, number_of(site, "/~al/"))
    assert {(each.keyword, each.pgm, each.url) for each in found.keywords} == {
        ("professor", "own", "https://new.example/~al/"),
        ("teaching", "Od@10(0,2)", "https://new.example/~al/a.html"),
    }
    sizes = [abs(each.weight) for each in found.features]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[-1] > 0


def test_judgments_move_their_own_site_s_like_pages_most():
    judged, other = labelled("a.example"), NEW
    first, *rest = (n for n, yes in judged.labels.items() if yes)
    taught = retrain(SHIPPED, [(judged.site, dict.fromkeys(rest, False))])
    elsewhere = next(n for n, yes in other.labels.items() if yes)
    here, there = decisions(taught, judged.site)[first], decisions(taught, other.site)[elsewhere]
    assert here.rank < 0.5 < there.rank < decisions(SHIPPED, other.site)[elsewhere].rank


def test_retraining_again_counts_no_judgment_twice():
    judged = judgments("a.example", "b.example")
    once = load_model(dump_model(retrain(model(), judged)), "a.model")
    assert retrain(once, judged).fingerprint == once.fingerprint != model().fingerprint


def test_a_retrained_model_claims_no_estimate_at_any_target():
    taught = retrain(SHIPPED, judgments("a.example", "b.example"))
    assert taught.estimate is None
    assert adapt(taught, recall=0.9).estimate is None


def test_too_few_judgments_say_how_many_more():
    with pytest.raises(HomepagerError, match="judge at least 2 more"):
        retrain(model(), [(NEW.site, {0: True})])
