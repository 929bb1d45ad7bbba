import pytest

from tests.people.invented import Campus


@pytest.fixture
def campus(tmp_path):
    return Campus(tmp_path)


@pytest.fixture
def either_campus(tmp_path, store):
    return Campus(tmp_path, store)
