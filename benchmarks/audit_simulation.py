"""How often the audit's bounds hold on invented collections, and what it costs.

A bound holds in a run if it is at most the truth after every round, not only after the last.
"""

import argparse
from statistics import median, quantiles

from tests.audit.worlds import SKIPPING, WORLDS, World, audit, year_of_renewals

MILLIONS = {
    f"1,000,000 pages, {rate:.1%} homepages": World(10**6, rate, 4.5, 4.5)
    for rate in (0.15, 0.05, 0.005)
}
GOOD = World(20_000, 0.15, 4.2, 4.2)
# With the world of the changed pages.
YEARS = {
    "renewed monthly": (GOOD, None),
    "renewed monthly, 20% of changed homepages hidden": (GOOD, World(0, 0.15, 4.2, 4.2, 0.2)),
}


def held(runs):
    """Each run is a list of outcomes, which must all hold."""
    fields = "precision_held", "recall_held", "certified"
    counts = (
        f"{name} {sum(all(getattr(o, name) for o in run) for run in runs)}" for name in fields
    )
    judged = median(run[0].judged for run in runs)
    return f"of {len(runs)} runs {', '.join(counts)}; median {judged:,.0f} judged"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, metavar="N")
    parser.add_argument("part", nargs="?", choices=["audits", "skips", "renewals", "million"])
    given = parser.parse_args()
    seeds = range(given.runs)
    if given.part != "renewals":
        for name, world in {"skips": SKIPPING, "million": MILLIONS}.get(given.part, WORLDS).items():
            print(f"{name}: {held([[audit(world, seed)] for seed in seeds])}", flush=True)
        return
    for name, (world, later) in YEARS.items():
        runs = [year_of_renewals(world, seed, later) for seed in seeds]
        shares = [each.judged / run[0].judged for run in runs for each in run[1:]]
        print(
            f"{name}: {held(runs)} at first. A renewal costs {median(shares):.1%} of that, "
            f"{quantiles(shares, n=20)[-1]:.1%} at the 95th percentile, and "
            f"over a fifth in {sum(each > 0.2 for each in shares) / len(shares):.1%} of renewals.",
            flush=True,
        )


if __name__ == "__main__":
    main()
