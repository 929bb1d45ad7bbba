import json
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/stored.tar.xz"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path):
    """A copy of what record.py recorded."""
    with tarfile.open(request.param / "stored.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return SimpleNamespace(
        folder=tmp_path,
        expected=json.loads((tmp_path / "expected.json").read_text()),
        facts=set((request.param / "interface.txt").read_text().splitlines()),
    )
