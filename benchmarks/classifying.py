"""CPU time of filtering and classifying a parsed page, on real sites and on ever larger ones.

python -m benchmarks.classifying [--largest PAGES]

A large site is the largest site of modern-en, copied into as many folders as it takes, with
a menu of 200 links on every page. Memory is the process's peak so far.
"""

import resource
import time
from itertools import chain, count, islice

from msgspec.structs import replace

from benchmarks.labelled import NAMES, corpus_at, parser_for
from homepager.classify.model import load_model
from homepager.classify.shipped import shipped_bytes
from homepager.classify.verdicts import classify_site
from homepager.filtering.rough import rough_scores
from homepager.filtering.site import build_site

MENU_LINKS = 200


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def report(name, model, sites):
    loaded = peak_megabytes()
    start = time.process_time()
    filtered = [rough_scores(site, model.rough, model.profile) for site in sites]
    middle = time.process_time()
    for site, rough in zip(sites, filtered, strict=True):
        classify_site(model, site, rough)
    pages = sum(len(site.pages) for site in sites)
    seconds = middle - start, time.process_time() - middle
    filtering, classifying = (1000 * each / pages for each in seconds)
    print(
        f"{name:10} {pages:7,} pages: graph and filter {filtering:.2f} ms, "
        f"classifying {classifying:.2f} ms, {loaded:,} MB before and {peak_megabytes():,} after",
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


def with_menu(pages):
    """A page keeps ten links of its own."""
    first = list(islice(pages, MENU_LINKS))
    menu = {page.url: f"Section {letters(n)}" for n, page in enumerate(first)}
    for page in chain(first, pages):
        links = dict(islice(zip(page.links, page.anchors, strict=True), 10)) | menu
        yield replace(page, links=tuple(links), anchors=tuple(links.values()))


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
        pages = islice(with_menu(copies(largest)), size)
        report("one site", model, [build_site(largest.name, pages)])


if __name__ == "__main__":
    main()
