"""The command `forget`."""

from typing import Annotated

import typer
from typer import Argument

from homepager.commands import flags
from homepager.console.output import counted, log, show
from homepager.errors import HomepagerError

app = typer.Typer()


@app.command()
def forget(
    url: Annotated[str, Argument(metavar="URL", help="Any page of the person's homepage.")],
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    store: flags.Store = None,
    warc: flags.Warc = None,
) -> None:
    """Erase a person's pages, and keep them out of later crawls. Prints the URLs erased."""
    from homepager.collection.forget import find_traces, remove_traces
    from homepager.filtering.urls import key_of
    from homepager.inputs.urls import required_url
    from homepager.worker.reclassify import classify_stale

    with flags.open_workspace(directory, store=store, warc=warc) as workspace:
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
        log.info(f"Erased {counted(len(traces.pages), 'page')}, which later crawls will leave out.")
    else:
        raise HomepagerError(
            "Nothing was erased: no page has this URL. Later crawls will leave it out."
        )
