"""A running `homepager review`, and the means to talk to it."""

import http.client
import json
import re
import shutil
from contextlib import closing, contextmanager
from html import unescape

from playwright.sync_api import sync_playwright

from tests import cli
from tests.services import require, wait_until


@contextmanager
def reviewing(folder, *arguments, env=None):
    log = folder / "review.log"
    log.write_text("")
    command = "review", "-d", folder, "--port", 0, "--no-browser", *arguments
    with cli.started(*command, log=log, env=env) as process:
        wait_until(lambda: "\n" in log.read_text() or process.poll() is not None, "the server")
        found = re.search(r"http://127.0.0.1:(\d+)/", log.read_text())
        assert found, log.read_text()
        yield Client(int(found[1]), process)
    assert "Traceback" not in log.read_text(), log.read_text()


@contextmanager
def chromium():
    program = require(shutil.which("chromium"), "apt-get install chromium")
    # The browser's own background requests must not leave this machine.
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=offline)
        with closing(browser):
            yield browser


class Client:
    def __init__(self, port, process=None):
        self.process = process
        self.port, self.origin = port, f"http://127.0.0.1:{port}"

    def request(self, path, body=None, **headers):
        """The response, with its `text`."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def post(self, action, reviewer="first", **fields):
        body = json.dumps({"reviewer": reviewer} | fields)
        response = self.request(f"/{action}", body, Origin=self.origin)
        assert response.status == 200, response.text
        return json.loads(response.text)

    def take(self, count, reviewer="first", held=()):
        """The version of each page handed out, by key."""
        return versions_in("".join(self.post("next", reviewer, more=count, held=[*held])["cards"]))

    def judge(self, pages, answer, reviewer="first"):
        return self.post("judge", reviewer, pages=pages, answer=answer, who=reviewer)["ids"]

    def settled(self):
        """The progress, once no task is under way."""
        return wait_until(lambda: not (now := self.post("next", "idle"))["task"] and now)


def versions_in(html):
    pairs = re.findall(r'data-key="([^"]*)" data-version="([^"]*)"', html)
    return {unescape(key): version for key, version in pairs}
