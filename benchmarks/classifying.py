"""CPU time of filtering and classifying a parsed page, on real sites and on ever larger ones.

python -m benchmarks.classifying [--largest PAGES]

A large site is the largest site of modern-en, copied into as many folders as it takes.
"""

import time
from itertools import count, islice

from msgspec.structs import replace

from benchmarks.labelled import NAMES, corpus_at, parser_for
from homepager.classify.model import load_model, shipped_bytes
from homepager.classify.verdicts import classify_site
from homepager.filtering.rough import rough_scores
from homepager.filtering.site import build_site


def report(name, model, sites):
    start = time.process_time()
    filtered = [rough_scores(site, model.rough, model.profile) for site in sites]
    middle = time.process_time()
    for site, rough in zip(sites, filtered, strict=True):
        classify_site(model, site, rough)
    pages = sum(len(site.pages) for site in sites)
    filtering, classifying = (1000 * s / pages for s in (middle - start, time.process_time() - middle))
    print(
        f"{name:10} {pages:7,} pages: graph and filter {filtering:.2f} ms, "
        f"classifying {classifying:.2f} ms",
        flush=True,
    )


def copies(site):
    """Titles and lines differ between copies, or they would all count as the site's menus."""
    for number in count():

        def moved(url, number=number):
            return url.replace(f"{site.name}/", f"{site.name}/{letters(number)}/", 1)

        def marked(line, number=number):
            return line if site.line_counts[line] > 3 else f"{line} {number}"

        for page in site.pages:
            yield replace(
                page,
                url=moved(page.url),
                title=f"{page.title} | {number}",
                links=tuple(map(moved, page.links)),
                frames=tuple(map(moved, page.frames)),
                lines=tuple(map(marked, page.lines)),
            )


def letters(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--largest", type=int, default=100_000, metavar="PAGES")
    arguments = parser.parse_args()
    model = load_model(shipped_bytes(), "The shipped model")
    for name in NAMES:
        report(name, model, corpus_at(arguments.corpora / name).sites)
        corpus_at.cache_clear()
    largest = max(corpus_at(arguments.corpora / "modern-en").sites, key=lambda s: len(s.pages))
    for size in (arguments.largest // 100, arguments.largest // 10, arguments.largest):
        report("one site", model, [build_site(largest.name, islice(copies(largest), size))])


if __name__ == "__main__":
    main()
