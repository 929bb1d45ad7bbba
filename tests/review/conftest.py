from contextlib import ExitStack, closing

import pytest

from tests.review.invented import collect
from tests.review.serving import chromium, reviewing
from tests.review.tabs import NETWORK, Tab


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_browser(browser):
    """Each call gives a person's own browser, with its own cookies and storage."""
    errors = []
    with ExitStack() as stack:

        def opened():
            context = stack.enter_context(closing(browser.new_context()))
            context.add_init_script(NETWORK)
            context.on("weberror", lambda error: errors.append(error.error))
            return context

        yield opened
    assert errors == []


@pytest.fixture
def open_tab(new_browser, tmp_path):
    with ExitStack() as stack:

        def opened(invented, path="/", *arguments):
            workspace = stack.enter_context(collect(tmp_path, invented))
            client = stack.enter_context(reviewing(tmp_path, *arguments))
            return Tab(new_browser(), workspace, client, path)

        yield opened
