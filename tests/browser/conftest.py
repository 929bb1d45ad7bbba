import shutil

import pytest

from tests.services import require


@pytest.fixture(scope="module", autouse=True)
def _chromium():
    require(shutil.which("chromium"), "apt-get install chromium")
