"""The judging view's state machine alone: no page, no network, and a clock that the test sets."""

import pytest

from tests.review.invented import collect, people
from tests.review.serving import reviewing

# Freezing shows that a step changes nothing that it was given.
STEP = """async ([state, event]) => {
  const machine = await import("/static/machine.js");
  const freeze = (it) => it instanceof Object && Object.values(Object.freeze(it)).forEach(freeze);
  state ??= machine.start({ tab: "tab", now: 0 });
  freeze(state);
  const next = machine.step(state, event);
  const shown = machine.onShow(next.state)?.content?.key;
  return { ...next, shown, isOverdue: machine.isOverdue(next.state) };
}"""


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("machine")
    collect(folder, people(1)).database.close()
    with reviewing(folder) as client:
        page = browser.new_page()
        page.goto(f"{client.origin}/static/stored.css")
        yield page


class Machine:
    def __init__(self, page):
        self.page, self.state, self.now, self.open = page, None, 0, {}

    def __call__(self, kind, after=0, **fields):
        self.now += after
        event = {"type": kind, "now": self.now, "who": "Kim"} | fields
        result = self.page.evaluate(STEP, [self.state, event])
        self.state, self.shown, self.is_overdue = (
            result[n] for n in ("state", "shown", "isOverdue")
        )
        for request in result["effects"]:
            assert self.open.setdefault(request["line"], request) is request

    def end(self, line, kind="reply", **fields):
        request = self.open.pop(line)
        self(kind, request=request, **fields)
        return request["fields"]

    def refill(self, new="", kept="", **more):
        progress = {"left": 9, "audit": False, "task": None, "news": ""} | more
        return self.end("refill", reply={"cards": [*map(card, new)], "kept": [*kept]} | progress)

    @property
    def queue(self):
        return "".join(each["key"] for each in self.state["queue"])


def card(key, seen=0):
    return {"key": key, "version": "v", "seen": seen, "title": key, "hasAlike": True}


@pytest.fixture
def machine(page):
    machine = Machine(page)
    machine("clock")
    machine.refill("a")
    machine.refill("bcd", kept="a")
    return machine


def test_an_answer_is_overdue_in_two_seconds_and_is_sent_again_as_it_was(machine):
    machine("answer", answer="yes")
    machine("answer", answer="no", after=1999)
    assert (machine.shown, machine.is_overdue) == ("c", False)
    machine("clock", after=1)
    assert machine.is_overdue
    first = machine.end("send", "failure", why="No answer.")
    assert ("send" in machine.open, machine.state["refusals"]) == (False, [])
    machine("clock", after=1000)
    assert machine.end("send", reply={"pages": ["a"]}) == first
    assert machine.end("send", reply={"pages": ["b"]})["pages"] == {"b": "v"}
    assert (machine.state["judged"], machine.is_overdue) == (2, False)


def test_no_reply_changes_the_page_on_show(machine):
    machine("clock", after=15_000)
    machine.refill(kept="cd")
    assert machine.queue == "acd"
    machine.refill("e", kept="acd", audit=True)
    machine.end("load", reply=card("a", seen=7))
    machine("answer", answer="yes")
    assert (machine.queue, machine.open["send"]["fields"]["seen"]) == ("e", 0)


def test_a_late_refill_drops_no_undone_page_and_returns_no_answered_one(machine):
    machine("answer", answer="yes")
    machine("answer", answer="yes")
    machine("clock", after=15_000)
    machine("undo")
    machine("undo")
    machine("visit", key="x")
    machine.end("load", reply=card("x"))
    machine("answer", answer="no")
    machine.refill("x", kept="cd")
    assert machine.queue == "abcd"


def test_a_page_that_cannot_be_loaded_takes_no_answer_for_the_one_beneath(machine):
    machine("visit", key="x")
    machine.end("load", "refusal", why="Not in the collection.")
    machine("answer", answer="yes")
    assert machine.state["outbox"] == []
    machine("back")
    assert machine.shown == "a"


def test_a_refused_answer_is_not_undone(machine):
    machine("answer", answer="yes")
    machine("undo")
    machine.end("send", reply={"pages": [], "refused": {"a": "Bo answered no."}})
    (refusal,) = machine.state["refusals"]
    assert refusal["text"] == "Not saved: Yes for “a”. Bo answered no."
    assert (machine.state["outbox"], machine.state["receipt"]) == ([], None)


def test_a_tab_that_nobody_uses_lets_its_pages_go(machine):
    machine("clock", after=15_000)
    assert machine.refill(kept="abcd")["held"] == [*"abcd"]
    machine("clock", after=15 * 60_000)
    assert machine.open == {}
    machine("return")
    assert "refill" in machine.open
