"""`ingest`: copies archives into the collection. Their sites are then stale, to be classified."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from homepager.collection.fetches.ingested import add_archive, forgotten_keys, ingested_identities
from homepager.console.output import counted, log
from homepager.crawler.archive.importer import Copied, copy_archive
from homepager.inputs.archives import Archive
from homepager.worker.pools import Pool, TaskContext
from homepager.workspace import Workspace


@dataclass(frozen=True)
class _Task:
    location: str
    identity: str
    hosts: Sequence[str]
    forgotten_keys: frozenset[str]


def copy_archives(
    workspace: Workspace,
    pool: Pool,
    archives: Sequence[Archive],
    hosts: Sequence[str],
    on_archive: Callable[[str, int], None],
) -> list[str]:
    """Skips those read before. Returns a sentence for each that is damaged."""
    with workspace.database.reading() as connection:
        done, barred = ingested_identities(connection), forgotten_keys(connection)
    tasks = (
        _Task(each.location, " ".join([each.identity, *sorted(hosts)]), hosts, barred)
        for each in archives
    )
    damages: list[str] = []
    for task, copied in pool.run(_copy, (each for each in tasks if each.identity not in done)):
        with workspace.database.writing() as connection:
            add_archive(connection, None if copied.damage else task.identity, copied.fetches)
        on_archive(task.location, sum(fetch.outcome == "page" for fetch in copied.fetches))
        if left_out := copied.left_out:
            reasons = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.most_common())
            log.info(
                f"{task.location}: no page in {counted(left_out.total(), 'record')} ({reasons})."
            )
        damages += filter(None, [copied.damage])
    return damages


def _copy(context: TaskContext, task: _Task) -> Copied:
    return copy_archive(task.location, context.segments, task.hosts, task.forgotten_keys)
