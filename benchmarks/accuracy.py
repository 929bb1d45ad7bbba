"""Measures the default classifier on the labelled corpora. docs/accuracy.md has the results.

python -m benchmarks.accuracy [categories] [alone] [together] [band] [cascade]
"""

import numpy as np

from benchmarks.documents import is_unseen
from benchmarks.labelled import NAMES, category_samples, outcome_of_all, run_parts, sample_of
from homepager.classify.evaluation.cross_validation import cross_validate, tune_on_test
from homepager.classify.evaluation.intervals import share
from homepager.classify.evaluation.measures import f1_of, measure
from homepager.classify.features.sets import feature_set
from homepager.classify.thresholds import Target
from homepager.classify.training.folds import FOLDS
from homepager.classify.training.trainer import Recipe


def percent(hits):
    found = share(hits)
    return f"{found.count}/{found.of} {found.value or 0:.1%} ({found.low:.1%} to {found.high:.1%})"


def report(name, sample, outcome, chosen=True):
    """`chosen` picks among the scored pages. Then comes the same for half of the hosts."""
    positive = sample.positive[sample.scored]
    chosen = np.broadcast_to(chosen, positive.shape)
    # WebKB's units are whole universities, so it is halved by host.
    halves = [
        is_unseen(e.unit if e.corpus == "modern-world" else e.site.name) for e in sample.sites
    ]
    for label, pages in (
        (name, chosen),
        ("  other half", chosen & sample.by_page(halves)[sample.scored]),
    ):
        homepages = pages & positive
        uncertain = (outcome.kept & ~outcome.accepted)[pages].sum()
        figures = {
            "pages": pages.sum(),
            "accepted alone": percent(outcome.accepted[homepages]),
            "precision of positive": percent(positive[pages & outcome.accepted]),
            "recall with uncertain": percent(outcome.kept[homepages]),
            "judgments per 100": f"{100 * uncertain / homepages.sum():.0f}",
            "F1": f"{f1_of(outcome.predicted[pages], positive[pages]):.3f}",
            "filter passes": percent(outcome.passed[pages]),
            "filter keeps": percent(outcome.passed[homepages]),
        }
        for measure_name, figure in figures.items():
            print(f"{label:12} {measure_name:22} {figure}", flush=True)


def categories(corpora):
    """WebKB's four categories, with nothing tuned on the test university."""
    scores = []
    for category, sample in category_samples(corpora / "webkb"):
        # The keyword lists describe people, and 99/95 needs more projects than WebKB has.
        outcome = cross_validate(sample, Recipe(filter="none", target=Target(0.95, 0.95)), FOLDS)
        scores.append(100 * f1_of(outcome.predicted, sample.positive[sample.scored]))
        print(f"{category:10} F1 {scores[-1]:.1f}", flush=True)
    print(f"{'mean':10} F1 {np.mean(scores):.1f}")


def alone(corpora):
    """Each corpus by itself, with thresholds from the training part."""
    for name in NAMES:
        sample = sample_of(corpora / name)
        report(name, sample, cross_validate(sample, Recipe(), FOLDS))


def together(corpora):
    """Trained on all the corpora, as the shipped model is."""
    sample, outcome = outcome_of_all(corpora)
    for name in NAMES:
        sites = {id(each.site) for each in sample_of(corpora / name).sites}
        chosen = sample.by_page([id(each.site) in sites for each in sample.sites])
        report(name, sample, outcome, chosen[sample.scored])
    report("all", sample, outcome)


def band(corpora):
    """The uncertain band at 99/95 with thresholds chosen on the test scores, as in the thesis."""
    baseline = Recipe(feature_set("baseline"), None, "c-j", "none")
    for name in NAMES:
        sample = sample_of(corpora / name)
        for recipe in (baseline, Recipe(), Recipe(tuning="c-j")):
            outcome = tune_on_test(sample, recipe, FOLDS)
            f1 = f1_of(outcome.predicted, sample.positive[sample.scored])
            uncertain = percent(outcome.kept & ~outcome.accepted)
            label = f"{name:10} {recipe.features.name:9} {recipe.tuning:7}"
            print(f"{label} F1 {f1:.3f}, uncertain {uncertain}", flush=True)


def cascade(corpora):
    """Pages tokenised without and with the cascade. Thresholds on the test scores equal recall."""
    for name in NAMES:
        sample = sample_of(corpora / name)
        for label, recipe in (("without", Recipe(cascade=None)), ("with", Recipe())):
            found = measure(sample, recipe, tune_on_test(sample, recipe, FOLDS), tuned_on_test=True)
            print(
                f"{name:10} {label:8} tokenised {found.tokenised} of {found.pages}, "
                f"recall {found.assured_recall:.1%}, uncertain {found.uncertain}",
                flush=True,
            )


if __name__ == "__main__":
    run_parts(__doc__, categories, alone, together, band, cascade)
