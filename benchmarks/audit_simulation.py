"""How often the audit's bounds hold on invented collections, and what a million pages cost.

python -m benchmarks.audit_simulation [--runs N] [--million]

A bound holds in a run if it is at most the truth after every round, not only after the last.
"""

import argparse
from statistics import median

from tests.audit.worlds import WORLDS, World, audit

MILLIONS = {
    f"1,000,000 pages, {rate:.1%} homepages": World(10**6, rate, 4.5, 4.5)
    for rate in (0.15, 0.05, 0.005)
}


def report(name, world, runs):
    outcomes = [audit(world, seed) for seed in range(runs)]
    counts = (
        f"{field} {sum(getattr(each, field) for each in outcomes)}"
        for field in ("precision_held", "recall_held", "certified")
    )
    judged = median(each.judged for each in outcomes)
    print(f"{name}: of {runs} runs {', '.join(counts)}; median {judged:,.0f} judged", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, metavar="N")
    parser.add_argument("--million", action="store_true", help="the large collections instead")
    arguments = parser.parse_args()
    for name, world in (MILLIONS if arguments.million else WORLDS).items():
        report(name, world, arguments.runs)


if __name__ == "__main__":
    main()
