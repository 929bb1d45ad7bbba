"""How much 100 judgments on a large, unseen site shrink the rest of its uncertain band.

python -m benchmarks.retraining MODELS [--judgments N]

MODELS is a folder that benchmarks.fold_models wrote. No site's band is much over 100 pages, so
half of it is judged, at random, and random pages that the filter passed make up the number. The
figures are for that site's other labelled pages.
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.labelled import NAMES, parser_for, sample_of
from homepager.classify.model import load_model
from homepager.classify.training.retraining import retrain
from homepager.classify.verdicts import classify_site
from homepager.errors import HomepagerError
from homepager.filtering.rough import rough_scores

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
    parser.add_argument("models", type=Path)
    arguments = parser.parse_args()
    model_of = json.loads((arguments.models / "models.json").read_text())
    for labelled in sample_of(*(arguments.corpora / name for name in NAMES)).sites:
        name = model_of.get(labelled.site.name)
        if name and len(labelled.labels) >= 2 * arguments.judgments:
            model = load_model((arguments.models / name).read_bytes(), name)
            measure_site(model, labelled, arguments.judgments)


if __name__ == "__main__":
    main()
