"""How much 100 judgments on a large, unseen site shrink the rest of its uncertain band.

python -m benchmarks.retraining [--judgments N]

Each model is trained on all three corpora less one fold. The judged pages are drawn at random from
one site's uncertain band, and the figures are for that site's other labelled pages.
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

DRAWS = 5
# A smaller remainder of the band would say little.
LEAST_LEFT = 20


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
    verdicts = verdicts_of(model, site)
    band = [n for n in sorted(labels) if verdicts[n] == "uncertain"]
    if len(band) < judgments + LEAST_LEFT:
        return
    before, after = Counter(), Counter()
    for seed in range(DRAWS):
        drawn = np.random.default_rng(seed).choice(band, judgments, replace=False).tolist()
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
