"""Directories that real frameworks build give every one of their people."""

import pytest

from tests.browser.directories import APPS, directory, names
from tests.cli import exported, succeed
from tests.web import Web

PEOPLE = 24
FIRST = {app: number * PEOPLE for number, app in enumerate(APPS)}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """The exported rows of each app, from one crawl of them all."""
    folder = tmp_path_factory.mktemp("directories")
    with Web() as web:
        urls = {app: web.serve(directory(app, PEOPLE, FIRST[app])).url for app in APPS}
        succeed("crawl", *urls.values(), "-d", folder, "--delay", 0, "--seed-hosts-only")
    rows = exported("-d", folder)
    return {app: [row for row in rows if row["url"].startswith(urls[app])] for app in APPS}


@pytest.mark.parametrize("app", APPS)
def test_every_person_is_found_by_name(found, app):
    people = sorted((row["name"] or "", row["verdict"]) for row in found[app])
    assert people == sorted((name, "positive") for name in names(PEOPLE, FIRST[app]))
