"""How much 100 judgments on a large, unseen site shrink the rest of its uncertain band.

python -m benchmarks.retraining [--judgments N]

Each model is trained on all three corpora less one fold. No site's band is much over 100 pages, so
half of it is judged, at random, and random pages that the filter passed make up the number. The
figures are for that site's other labelled pages.
"""

from collections import Counter

import numpy as np

from benchmarks.labelled import NAMES, parser_for, sample_of
from homepager.classify.folds import split
from homepager.classify.retraining import retrain
from homepager.classify.training import Recipe, train_model
from homepager.classify.verdicts import classify_site
from homepager.filtering.rough import rough_scores
from homepager.settings.errors import HomepagerError

DRAWS = 3
# A smaller remainder of the band would say little.
LEAST_LEFT = 15


def verdicts_of(model, site):
    decisions = classify_site(model, site, rough_scores(site, model.rough, model.profile))
    return [decision.verdict for decision in decisions]


def tally(verdicts, labels, judged):
    rest = [(verdicts[n], positive) for n, positive in labels.items() if n not in judged]
    return Counter(
        uncertain=sum(verdict == "uncertain" for verdict, _ in rest),
        wrongly_accepted=rest.count(("positive", False)),
        missed=rest.count(("negative", True)),
    )


def measure_site(model, labelled, judgments):
    site, labels = labelled.site, labelled.labels
    if len(labels) < 2 * judgments:
        return
    verdicts = verdicts_of(model, site)
    passed = rough_scores(site, model.rough, model.profile).passed
    band = [n for n in sorted(labels) if verdicts[n] == "uncertain"]
    others = [n for n in sorted(labels) if passed[n] and verdicts[n] != "uncertain"]
    from_band = min(len(band) // 2, judgments)
    if len(band) - from_band < LEAST_LEFT or from_band + len(others) < judgments:
        return
    before, after = Counter(), Counter()
    for seed in range(DRAWS):
        shuffled = np.random.default_rng(seed).permutation
        drawn = [*shuffled(band).tolist()[:from_band], *shuffled(others).tolist()][:judgments]
        judged = {n: labels[n] for n in drawn}
        try:
            taught = retrain(model, [(site, judged)])
        except HomepagerError as error:
            print(f"{site.name}: {error}")
            return
        before.update(tally(verdicts, labels, judged))
        after.update(tally(verdicts_of(taught, site), labels, judged))
    changes = (f"{name} {before[name] / DRAWS:.1f} to {after[name] / DRAWS:.1f}" for name in before)
    print(f"{site.name} ({len(labels)} pages): {', '.join(changes)}", flush=True)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--judgments", type=int, default=100, metavar="N")
    arguments = parser.parse_args()
    sample = sample_of(*(arguments.corpora / name for name in NAMES))
    for fold in split(sample, np.full(sample.size, True)):
        model = train_model(sample, Recipe(), ~fold)
        for labelled, start in zip(sample.sites, sample.starts, strict=False):
            if fold[start]:
                measure_site(model, labelled, arguments.judgments)


if __name__ == "__main__":
    main()
