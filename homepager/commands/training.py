"""Commands that learn from labels."""

import typer

app = typer.Typer()
