"""Scores the fields given for 100 random homepages of each corpus, and times `describe`.

python -m benchmarks.names           the figures
python -m benchmarks.names --show    each record beside the top of its page, for judging

name_verdicts.csv is model-labelled. Its checksums tie each verdict to the values that were judged.
After a change to those, choose a new SEED and judge the new sample.
"""

import argparse
import csv
import random
import time
import zlib
from collections import Counter
from pathlib import Path

from benchmarks.documents import CORPORA, labelled_sites, labels_as_decisions
from homepager.filtering.language.words import words
from homepager.inputs.corpus import load_corpus
from homepager.records.documents import partition
from homepager.records.person import describe
from homepager.settings.profile import load_profile

VERDICTS = Path(__file__).with_name("name_verdicts.csv")
SAMPLE = 100
SEED = 9
JUDGED = ("name", "position", "affiliation")
FIELDS = (*JUDGED, "name_ja", "name_latin", "identifiers", "own_sites")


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


def draw(described):
    return sorted(random.Random(SEED).sample(described, SAMPLE), key=lambda row: row[1].url)


def judged_values(person):
    return person.name_ja, person.name_latin, person.position, person.affiliation


def checksum(person):
    return f"{zlib.crc32(repr(judged_values(person)).encode()):08x}"


def show(page, person):
    text = " / ".join(line for line in page.lines if line not in page.menu_lines)
    print(page.url, checksum(person), judged_values(person))
    print(f"  {page.title} // {text[:600]}")


def score(name, drawn):
    with VERDICTS.open(encoding="utf-8") as file:
        verdicts = {(row["url"], row["checksum"]): row for row in csv.DictReader(file)}
    rows = [verdicts.get((page.url, checksum(person))) for _, page, person in drawn]
    if None in rows:
        raise SystemExit(f"{VERDICTS.name} is out of date: draw and judge a new sample.")
    print(f"{name}: {SAMPLE} homepages on {len({site.name for site, _, _ in drawn})} hosts")
    for field in JUDGED:
        counts = Counter(row[field] for row in rows)
        print(f"  {field}: {counts['right'] + counts['wrong']} given, {counts['right']} right")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    for folder in CORPORA:
        described, seconds = describe_homepages(load_corpus(folder, load_profile()))
        if arguments.show:
            for _, page, person in draw(described):
                show(page, person)
            continue
        score(folder.name, draw(described))
        filled = {f: sum(bool(getattr(who, f)) for _, _, who in described) for f in FIELDS}
        print(f"  filled, of {len(described)} homepages: {filled}")
        print(f"  {seconds / len(described) * 1000:.2f} ms of CPU per homepage")


if __name__ == "__main__":
    main()
