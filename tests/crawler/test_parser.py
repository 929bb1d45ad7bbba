"""The second process that parses pages changes no result, dead or alive."""

import asyncio
from multiprocessing import active_children

import psutil
import pytest
import uvloop

from homepager.crawler import parser as module
from homepager.crawler.archive.capture import Capture
from homepager.errors import PageLimitError
from homepager.filtering.matcher import matcher_for
from homepager.settings.profile import load_profile
from tests.web import campus


def capture_of(path, html):
    return Capture(f"http://a.test{path}", 200, (("X-Robots-Tag", "noindex"),), html.encode(), 0.0)


def test_pages_are_the_same_from_the_helper_and_after_its_death(monkeypatch):
    profile = load_profile()
    captures = [capture_of(*each) for each in (campus("en") | campus("ja")).items()][-30:]
    expected = [each.parse(matcher_for(profile)) for each in captures]
    parsed_here, parse = [], Capture.parse
    monkeypatch.setattr(Capture, "parse", lambda *given: parsed_here.append(1) or parse(*given))
    monkeypatch.setattr(module, "PAGES_BEFORE_HELP", 1)

    async def scenario():
        parser = module.Parser(profile)
        assert await asyncio.gather(*map(parser.parse, captures)) == expected
        assert parsed_here == []
        with pytest.raises(PageLimitError, match="nested"):
            await parser.parse(capture_of("/", "<div>" * 6000))

        (helper,) = (psutil.Process(each.pid) for each in active_children())
        helper.suspend()
        under_way = asyncio.gather(*map(parser.parse, captures))
        await asyncio.sleep(0.1)
        helper.kill()
        assert await under_way == expected
        assert await parser.parse(captures[0]) == expected[0]
        parser.close()

    uvloop.run(asyncio.wait_for(scenario(), 120))
    assert active_children() == []
