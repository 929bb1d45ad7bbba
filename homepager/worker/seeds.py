"""Reads the seeds that a user gives, and adds them to the collection."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from homepager.collection.fetches import schedule
from homepager.collection.fetches.freshness import known_on_site
from homepager.collection.fetches.seeds import add_seeded_sites, add_seeds, typed_options
from homepager.crawler.frontier.scope import Scope, Seed
from homepager.errors import HomepagerError
from homepager.filtering.urls import WEB_SCHEMES, site_of
from homepager.inputs.tables import read_url_table
from homepager.inputs.urls import typed_url, why_no_url
from homepager.worker.planner import CollectionPlanner, seed_row
from homepager.workspace import Workspace


def read_seeds(typed: Sequence[str], file: Path | None, options: Mapping[str, Any]) -> list[Seed]:
    seeds = []
    for text in typed:
        if Path(text).suffix in (".txt", ".csv", ".tsv", ".xlsx") and Path(text).is_file():
            raise HomepagerError(f"{text} is a file: give it as --seeds {text}.")
        if not (seed := _seed(text.strip(), options)):
            raise HomepagerError(f"The seed {_not_a_seed(text)}." if text else "A seed is empty.")
        seeds.append(seed)
    if file:
        table = read_url_table(file, "seeds")
        if not table.rows:
            raise HomepagerError(f"{file} has a header, and no seed below it.")
        read = [(row, _seed(row.cell(table.url_column), options)) for row in table.rows]
        table.refuse([(r, _not_a_seed(r.cell(table.url_column))) for r, seed in read if not seed])
        seeds += [seed for _, seed in read if seed]
    return list({seed.url: seed for seed in seeds}.values())


def add_typed_seeds(workspace: Workspace, seeds: Sequence[Seed]) -> None:
    """Also wants again what an earlier crawl failed to fetch."""
    with workspace.database.writing() as connection:
        before = typed_options(connection)
        if not seeds and not before:
            raise no_seeds()
        schedule.want_unfinished(connection)
        new = [seed for seed in seeds if seed.url not in before]
        visited = schedule.visited_sites(connection)
        # Links that left the earlier scope were not kept, so these pages are read again.
        scope = Scope(new if visited else ())
        for site in filter(scope.seeds_of, visited):
            covered = (
                k for k in known_on_site(connection, site) if k.segment and scope.covers(k.url)
            )
            schedule.want_in_full(connection, [known.address for known in covered])
        rows = list(map(seed_row, seeds))
        for row in rows:
            row["options"] = {**before.get(row["url"], {}), **row["options"]}
        add_seeds(connection, rows, typed=True)
        # A new site's plan finds its starts by itself, which spares a long list as many rows.
        met = add_seeded_sites(connection)
        on_met = (seed for seed in new if site_of(seed.url) in met)
        schedule.add_leads(connection, (url for seed in on_met for url in seed.starts()))
    if workspace.options.site.get("follow_out"):
        planner = CollectionPlanner(workspace)
        with workspace.database.writing() as connection:
            for site in visited:
                planner.follow_out(connection, site)


def no_seeds() -> HomepagerError:
    return HomepagerError("There is nothing to crawl: name a domain or a URL, or --seeds FILE.")


def _seed(text: str, options: Mapping[str, Any]) -> Seed | None:
    url = typed_url(text.removeprefix("*."))
    if not url or not url.startswith(WEB_SCHEMES):
        return None
    if "://" in text:
        return Seed(url, options=options)
    return Seed(f"https://{url.partition('://')[2]}", bare=True, options=options)


def _not_a_seed(text: str) -> str:
    return why_no_url(text, "a domain name or an http(s) URL") if text else "the seed is missing"
