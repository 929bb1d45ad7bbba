import shutil

import pytest

from tests.archives import campus_pages, write_warc
from tests.cli import succeed


@pytest.fixture(scope="package")
def ingested(tmp_path_factory):
    """A collection of the demo campus, to read only."""
    folder = tmp_path_factory.mktemp("campus")
    succeed("ingest", write_warc(folder / "campus.warc.gz", campus_pages()), "-d", folder / "c")
    return folder / "c"


@pytest.fixture
def own_copy(ingested, tmp_path):
    return shutil.copytree(ingested, tmp_path / "copy")
