import pytest
from hypothesis import settings

from tests import cli
from tests.services import Postgres, Redis
from tests.web import Web

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def homepager(tmp_path):
    """Runs the command in an empty folder."""
    return lambda *arguments, **options: cli.run(*arguments, **{"cwd": tmp_path} | options)


@pytest.fixture
def web():
    with Web() as servers:
        yield servers


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request):
    """The value for --store: None for the embedded one."""
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None


@pytest.fixture
def redis():
    with Redis() as server:
        yield server
