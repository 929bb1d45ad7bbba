"""Commands that read the collection. They work while a crawl runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from homepager.commands import flags
from homepager.console import show, show_json
from homepager.settings.errors import HomepagerError

app = typer.Typer()


@app.command()
def status(
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    store: flags.Store = None,
    everything: Annotated[bool, Option("--all", help="List every site and failure.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Show progress, the funnel, failures and quality."""
    from homepager.collection.glancing import glance
    from homepager.settings.options import load_options
    from homepager.status import status_data, status_text

    store = load_options(directory, store=store).store
    if as_json:
        show_json(glance(directory, store, status_data))
    else:
        show(glance(directory, store, lambda reader: status_text(reader, everything=everything)))


@app.command()
def export(
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    format: Annotated[
        Literal["jsonl", "csv", "warc", "parquet", "jsonld"] | None,
        Option(help="[default: by the suffix of --out, else jsonl]"),
    ] = None,
    verdict: Annotated[
        Literal["positive", "uncertain", "negative", "all"], Option(help="Which pages.")
    ] = "positive",
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="FILE", help="Instead of standard output.")
    ] = None,
    follow: Annotated[
        bool, Option("--follow", help="Print the feed of changes, and wait for more.")
    ] = False,
    cursor: Annotated[
        int | None,
        Option(min=0, max=2**62, metavar="N", help="Print the feed from after this cursor."),
    ] = None,
    store: flags.Store = None,
    warc: flags.Warc = None,
) -> None:
    """Print the homepages, or the feed of changes to them."""
    from homepager.exporting import export_feed, export_rows
    from homepager.settings.options import load_options
    from homepager.workspace import Workspace

    is_feed = follow or cursor is not None
    if is_feed and (out or format not in (None, "jsonl")):
        raise HomepagerError("The feed is JSON lines on standard output: drop --format and --out.")
    with Workspace(directory, load_options(directory, store=store, warc=warc)) as workspace:
        if is_feed:
            export_feed(workspace, verdict, cursor or 0, follow=follow)
        else:
            export_rows(workspace, verdict, format, out)


@app.command()
def explain(
    url: Annotated[str, Argument(metavar="URL")],
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    store: flags.Store = None,
    warc: flags.Warc = None,
) -> None:
    """Show why a page has its verdict."""
    from homepager.explaining import explanation_text
    from homepager.settings.options import load_options
    from homepager.tables import required_url
    from homepager.workspace import Workspace

    with Workspace(directory, load_options(directory, store=store, warc=warc)) as workspace:
        show(explanation_text(workspace, required_url(url)))


@app.command()
def documents(
    site: Annotated[str, Argument(metavar="SITE", help="A host name, or any URL on it.")],
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    store: flags.Store = None,
    as_json: flags.Json = False,
) -> None:
    """Print a site's pages, grouped into compound documents."""
    from homepager.collection.rows import read_documents
    from homepager.filtering.urls import site_of
    from homepager.settings.options import load_options
    from homepager.tables import required_url
    from homepager.workspace import Workspace

    name = site_of(required_url(site if "://" in site else f"http://{site}"))
    with (
        Workspace(directory, load_options(directory, store=store)) as workspace,
        workspace.database.reading() as connection,
    ):
        found = read_documents(connection, name)
    if not found:
        raise HomepagerError(f"There is no page of {name}: `homepager status` lists the sites.")
    if as_json:
        show_json(found)
        return
    for document in found:
        entry, *others = document["members"]
        mark = "" if document["verdict"] == "negative" else f"  ({document['verdict']})"
        show("\n  ".join([entry + mark, *others]))
