"""What a release stored opens whole."""

import csv
import io
import json
import shutil
from dataclasses import asdict

import psycopg
import pytest

from homepager import Collection
from tests.cli import exported, succeed
from tests.release.record import ADDRESSES, PORT, printed
from tests.services import Redis


def restored(folder, request):
    """The flags that name a recorded collection."""
    if not (folder / "store.sql").exists():
        return ["-d", folder]
    store = request.getfixturevalue("postgres_url")
    with psycopg.connect(store) as connection:
        connection.execute((folder / "store.sql").read_text())
    return ["-d", folder, "--store", store]


def narrowed(now, then):
    """`now`, less the fields that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: narrowed(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now


def verdicts(rows):
    return {row["url"]: (row["verdict"], row["decided_by"]) for row in rows}


@pytest.mark.parametrize("name", ["judged-sqlite", "judged-servers"])
def test_a_collection_with_judgments_an_audit_and_a_feed(release, request, name):
    then, place = release.expected[name], restored(release.folder / name, request)
    now = printed(*place)
    for part in ("rows", "feed", "status"):
        assert narrowed(now[part], then[part]) == then[part]
    old, new = (list(csv.reader(io.StringIO(each["csv"]))) for each in (then, now))
    assert [row[: len(old[0])] for row in new] == old
    with Collection(place[1], store=place[3] if place[2:] else None) as collection:
        rows = [asdict(row) for row in collection.rows("all")]
        assert narrowed(rows, then["rows"]) == then["rows"]
        assert [e.cursor for e in collection.events("all")] == [e["cursor"] for e in then["feed"]]

    place += ["--warc", release.folder / name / "warc"]
    certificate = json.loads(succeed("audit", "--json", *place).stdout)
    assert certificate["certified"]
    assert narrowed(certificate, then["certificate"]) == then["certificate"]
    # This reads every stored page, with the stored model and the judgments.
    succeed("reclassify", *place)
    assert verdicts(exported("--verdict", "all", *place)) == verdicts(then["rows"])


@pytest.mark.parametrize("name", ["judged-sqlite", "judged-servers"])
def test_people_keep_their_ids_and_gain_fields(release, request, name):
    place = restored(release.folder / name, request)
    rows = [row for row in release.expected[name]["rows"] if row["verdict"] == "positive"]
    ids = {row["url"]: row["person_id"] for row in rows if row["person_id"]}
    people = [json.loads(line) for line in succeed("people", *place).stdout.splitlines()]
    assert {url: each["person_id"] for each in people for url in each["urls"]} == ids
    assert not any(each["rank"] or each["department"] for each in people)

    succeed("reclassify", *place, "--warc", release.folder / name / "warc")
    with Collection(place[1], store=place[3] if place[2:] else None) as collection:
        for url, person_id in ids.items():
            assert [url in each.urls for each in collection.find(person_id)] == [True]
        assert any(each.rank and each.department for each in collection.people())


def test_a_trained_model(release):
    folder = release.folder
    succeed("ingest", folder / "corpus", "--model", folder / "a.model", "-d", folder / "c")
    rows = exported("--verdict", "all", "-d", folder / "c")
    assert verdicts(rows) == verdicts(release.expected["ingested"]["rows"])
    status = json.loads(succeed("status", "--json", "-d", folder / "c").stdout)
    assert status["model"] == release.expected["ingested"]["status"]["model"]


@pytest.mark.parametrize("kind", ["sqlite", "servers"])
def test_a_stopped_crawl_resumes(release, request, web, kind):
    folder, then = release.folder / f"stopped-{kind}", release.expected[f"stopped-{kind}"]
    place = [*restored(folder, request), "--warc", folder / "warc"]
    small, large = (
        web.serve(pages, address=(address, PORT))
        for address, pages in zip(ADDRESSES[kind], release.expected["sites"], strict=True)
    )
    assert exported("--verdict", "all", *place) == []
    if kind == "servers":
        redis = Redis(persistent=False)
        shutil.copy(folder / "dump.rdb", redis.folder)
        with redis:
            succeed("crawl", *place, "--redis", redis.url)
    else:
        succeed("crawl", *place)
    assert verdicts(exported("--verdict", "all", *place)) == verdicts(then["rows"])
    assert small.paths == []
    assert large.paths
    assert not set(large.paths) & set(then["fetched"])


def test_status_tells_of_a_newer_model_until_it_is_adopted(release):
    place = ["-d", release.folder / "judged-sqlite"]
    assert "reclassify --model shipped" in succeed("status", *place).stdout
    succeed("reclassify", "--recall", 0.9, *place)
    assert "reclassify --model shipped" in succeed("status", *place).stdout
    succeed("reclassify", "--model", "shipped", *place)
    assert "newer model" not in succeed("status", *place).stdout
