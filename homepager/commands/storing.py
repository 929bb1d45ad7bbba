"""Commands that change the collection without fetching."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from homepager.commands import flags
from homepager.console import counted, say, show
from homepager.settings.errors import HomepagerError

if TYPE_CHECKING:
    from homepager.inputs import Archive
    from homepager.workspace import Workspace

app = typer.Typer()

Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on this Dask scheduler's cluster.")
]


@app.command()
def ingest(
    paths: Annotated[
        list[str],
        Argument(metavar="PATH...", help="WARC files, folders, wget mirrors or lists of paths."),
    ],
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    hosts: Annotated[
        list[str] | None, Option(metavar="PATTERN", help="Only these hosts, such as '*.ac.jp'.")
    ] = None,
    prefix: Annotated[
        str | None, Option(metavar="URL", help="What goes before each relative path in a list.")
    ] = None,
    cluster: Cluster = None,
    model: flags.ModelPath = None,
    profile: flags.ProfileName = None,
    store: flags.Store = None,
    warc: flags.Warc = None,
) -> None:
    """Collect homepages from pages that were fetched before."""
    from homepager.inputs import find_archives
    from homepager.settings.options import load_options
    from homepager.workspace import Workspace

    options = load_options(
        directory, cluster=cluster, model=model, profile=profile, store=store, warc=warc
    )
    archives = find_archives(paths, prefix)
    patterns = [each for given in hosts or () for each in given.lower().replace(",", " ").split()]
    with Workspace(directory, options, create=True) as workspace:
        _classify(workspace, directory, archives, patterns)


@app.command()
def reclassify(
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    model: flags.ModelPath = None,
    profile: flags.ProfileName = None,
    filter: flags.Filter = None,
    precision: flags.Precision = None,
    recall: flags.Recall = None,
    cluster: Cluster = None,
    store: flags.Store = None,
    warc: flags.Warc = None,
) -> None:
    """Apply a model, profile or target to the stored pages. People's judgments stand."""
    from homepager.settings.options import load_options
    from homepager.workspace import Workspace

    options = load_options(
        directory,
        model=model,
        profile=profile,
        filter=filter,
        cluster=cluster,
        precision=precision,
        recall=recall,
        store=store,
        warc=warc,
    )
    with Workspace(directory, options) as workspace:
        _classify(workspace, directory, None, [])


@app.command()
def forget(
    url: Annotated[str, Argument(metavar="URL", help="Any page of the person's homepage.")],
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    store: flags.Store = None,
    warc: flags.Warc = None,
) -> None:
    """Erase a person's pages, and keep them out of later crawls. Prints the URLs erased."""
    from homepager.collection.forgetting import find_traces, remove_traces
    from homepager.filtering.urls import key_of
    from homepager.reclassifying import classify_stale
    from homepager.settings.options import load_options
    from homepager.tables import required_url
    from homepager.workspace import Workspace

    with Workspace(directory, load_options(directory, store=store, warc=warc)) as workspace:
        with workspace.database.reading() as connection:
            traces = find_traces(connection, required_url(url))
        # The files come first: if this is interrupted, the same command still finds the pages.
        for name in traces.segments:
            workspace.segments.erase(name, lambda each: key_of(each) in traces.keys)
        with workspace.database.writing() as connection:
            remove_traces(connection, traces)
        for erased in sorted(page.url for page in traces.pages):
            show(erased)
        classify_stale(workspace)
        workspace.database.scrub()
    if traces.pages:
        say(f"Erased {counted(len(traces.pages), 'page')}, which later crawls will leave out.")
    else:
        say("Nothing was erased: no page has this URL. Later crawls will leave it out.", "warning")


def _classify(
    workspace: "Workspace", directory: Path, archives: "list[Archive] | None", hosts: list[str]
) -> None:
    """With `archives`, copies those in first. Without, classifies every site again."""
    from homepager.collection.sites import make_stale
    from homepager.ingesting import copy_archives
    from homepager.pools import open_pool
    from homepager.progress import Progress
    from homepager.reclassifying import classify_stale
    from homepager.status import say_closing_summary

    began, damages = time.monotonic(), []
    with workspace.exclusive():
        model = workspace.requested_model()
        with open_pool(model, workspace.segments, workspace.options.cluster) as pool:
            workspace.adopt(model)
            # Stale sites are left from a run that was cut short, which this one resumes.
            if archives is None and not workspace.has_stale_sites():
                with workspace.database.writing() as connection:
                    make_stale(connection)
            with Progress() as progress:
                if archives:
                    damages = copy_archives(workspace, pool, archives, hosts, progress.read_archive)
                classify_stale(workspace, pool, progress.finished)
    if progress.totals["sites"] or not damages:
        say_closing_summary(workspace.database, directory, time.monotonic() - began)
    for damage in damages[:-1]:
        say(damage, level="error")
    if damages:
        raise HomepagerError(damages[-1])
