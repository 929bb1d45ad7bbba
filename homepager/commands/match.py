"""The command `match`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from homepager.commands import flags

app = typer.Typer()


@app.command()
def match(
    roster: Annotated[
        Path,
        Argument(metavar="ROSTER", help="A table of people, or a list of names: CSV or .xlsx."),
    ],
    directory: flags.Directory = flags.DEFAULT_DIRECTORY,
    format: Annotated[
        Literal["jsonl", "csv", "parquet"] | None,
        Option(help="[default: by the suffix of --out, else jsonl]"),
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="FILE", help="Instead of standard output.")
    ] = None,
    store: flags.Store = None,
) -> None:
    """Find the homepage of each person on a roster."""
    from homepager.console.match import match_roster

    with flags.open_workspace(directory, store=store) as workspace:
        match_roster(workspace.database, roster, format, out)
