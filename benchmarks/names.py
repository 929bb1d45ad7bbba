"""Scores the names given for 100 random homepages of each corpus, and times `describe`.

python -m benchmarks.names           the figures
python -m benchmarks.names --show    each name beside the top of its page, for judging

name_verdicts.csv is model-labelled. It holds for the names that the extractor gave when it was
judged, so `--show` and judge again after a change to classify/person.
"""

import argparse
import csv
import random
import time
from collections import Counter
from pathlib import Path

from benchmarks.documents import CORPORA, labelled_sites, labels_as_decisions
from homepager.classify.documents import partition
from homepager.classify.person import describe
from homepager.classify.tokens import words
from homepager.corpus import load_corpus
from homepager.settings.profile import load_profile

VERDICTS = Path(__file__).with_name("name_verdicts.csv")
SAMPLE = 100
SEED = 7
FIELDS = ("name", "name_ja", "name_latin", "position", "affiliation", "identifiers", "own_sites")


def describe_homepages(corpus):
    """(site, page, person) for every labelled homepage, and the CPU seconds that it took."""
    described, seconds = [], 0.0
    for labelled, _ in labelled_sites(corpus):
        site = labelled.site
        entries = partition(site, labels_as_decisions(labelled))
        # The classifier has counted these and loaded the dictionary before anyone is described.
        _ = site.line_counts, site.link_counts, words("名前")
        for entry in (page for page, owner in labelled.entry_of.items() if page == owner):
            members = [page for page, owner in enumerate(entries) if owner == entry]
            start = time.process_time()
            person = describe(site, entry, members)
            seconds += time.process_time() - start
            described.append((site, site.pages[entry], person))
    return described, seconds


def show(page, person):
    forms = " / ".join(filter(None, (person.name_ja, person.name_latin)))
    headings = [text[:40] for _, text in page.headings[:2]]
    lines = [line[:30] for line in page.lines if line not in page.menu_lines][:3]
    print(page.url, f"=> {forms or None} <=", page.title[:50], headings, lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    for folder in CORPORA:
        described, seconds = describe_homepages(load_corpus(folder, load_profile()))
        drawn = sorted(random.Random(SEED).sample(described, SAMPLE), key=lambda row: row[1].url)
        if arguments.show:
            for _, page, person in drawn:
                show(page, person)
            continue
        with VERDICTS.open(encoding="utf-8") as file:
            verdicts = {row["url"]: row["verdict"] for row in csv.DictReader(file)}
        if any((verdicts[page.url] == "none") != (not who.name) for _, page, who in drawn):
            raise SystemExit(f"{VERDICTS.name} is out of date: judge the names again.")
        counts = Counter(verdicts[page.url] for _, page, _ in drawn)
        named = counts["right"] + counts["wrong"]
        hosts = len({site.name for site, _, _ in drawn})
        print(f"{folder.name}: {named} of {SAMPLE} named, {counts['right']} right, {hosts} hosts")
        filled = {f: sum(bool(getattr(who, f)) for _, _, who in described) for f in FIELDS}
        print(f"  filled, of {len(described)} homepages: {filled}")
        print(f"  {seconds / len(described) * 1000:.2f} ms of CPU per homepage")


if __name__ == "__main__":
    main()
