"""`explain`: a page's verdict, with the keywords and features behind it."""

from collections.abc import Iterator

from homepager.classify.explanation import explain_page
from homepager.collection.exports.rows import find_fetch, find_page, page_with_key, to_row
from homepager.collection.statements import AnyRow
from homepager.console.output import table
from homepager.errors import HomepagerError
from homepager.stored_sites import load_site
from homepager.workspace import Workspace

_DECIDERS = {
    "filter": "the rough filter",
    "cascade": "the cascade's first stage",
    "model": "the classifier",
    "person": "a person",
}


def explanation_text(workspace: Workspace, url: str) -> str:
    with workspace.database.reading() as connection:
        page = find_page(connection, url)
        if page is None:
            fetch = find_fetch(connection, url)
            why = f": {fetch.reason}" if fetch and fetch.reason else ""
            raise HomepagerError(f"The collection has no page at {url}{why}.")
        entry = page_with_key(connection, page.entry_key)
    site = load_site(workspace, page.site)
    explanation = explain_page(workspace.model(), site, site.keys.index(page.key))
    keywords = [
        (k.list_name, k.keyword, k.pgm, "" if k.pgm == "own" else k.url)
        for k in explanation.keywords
    ]
    features = [(f"{each.weight:+.2f}", each.name) for each in explanation.features]
    return "\n\n".join(
        [
            table(_facts(page, entry)),
            table([("List", "Keyword", "PGM", "From"), *keywords]) if keywords else "No keywords.",
            table([("Weight", "Feature"), *features]),
        ]
    )


def _facts(page: AnyRow, entry: AnyRow | None) -> Iterator[tuple[str, str]]:
    row = to_row(page)
    yield "URL", row.url
    yield "Title", row.title
    yield "Verdict", f"{row.verdict}, by {_DECIDERS[row.decided_by]}"
    yield "Rough score", f"{row.rough_score:.2f}"
    if row.probability is not None:
        yield "Probability", f"{row.probability:.3f}"
    if page.noindex:
        yield "Not exported", "the page asks not to be indexed"
    for name, value in (("Name", row.name), ("Position", row.position), ("At", row.affiliation)):
        if value:
            yield name, value
    if entry:
        yield "Part of", entry.url
    for name, urls in (
        ("Group", row.members if len(row.members) > 1 else []),
        ("Also", row.aliases),
    ):
        yield from ((name if n == 0 else "", url) for n, url in enumerate(urls))
