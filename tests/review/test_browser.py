from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from homepager.audit.runs import begin_or_resume
from homepager.collection.schema import judgments, pages
from tests.review.invented import Invented, collect, people
from tests.review.serving import chromium, reviewing
from tests.services import wait_until

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


class Tab:
    def __init__(self, page, workspace, origin):
        self.page, self.workspace, self.origin = page, workspace, origin
        self.card = page.locator(".card.shown")
        self.stored = self.card.frame_locator("iframe").locator("body")
        self.press = page.keyboard.press

    @property
    def key(self):
        return self.card.get_attribute("data-key")

    def expect_progress(self, text):
        expect(self.page.locator("#left")).to_contain_text(text)

    def read(self, *columns):
        with self.workspace.database.reading() as connection:
            return connection.execute(select(*columns)).all()

    def expect_verdicts(self, wanted):
        def have_arrived():
            # Playwright handles the page's events only while it is being called.
            self.page.wait_for_timeout(10)
            return wanted.items() <= dict(self.read(pages.c.key, pages.c.verdict)).items()

        wait_until(have_arrived, wanted, 30)


@pytest.fixture
def open_tab(browser, tmp_path):
    errors = []
    with ExitStack() as stack:

        def opened(invented, path="/"):
            workspace = stack.enter_context(collect(tmp_path, invented))
            client = stack.enter_context(reviewing(tmp_path))
            page = stack.enter_context(closing(browser.new_context())).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(client.origin + path)
            return Tab(page, workspace, client.origin)

        yield opened
    assert errors == []


def test_one_key_each_for_yes_no_skip_and_undo(open_tab):
    tab = open_tab(people(5))
    tab.page.get_by_label("Judging as").fill("")
    tab.page.get_by_label("Judging as").press_sequentially("yuns\n")
    expect(tab.page.locator(".card")).to_have_count(4)
    keys = []
    for key in "yns":
        keys.append(tab.key)
        tab.press(key)
    tab.expect_progress("3 judged, 2 left")
    tab.expect_verdicts(dict(zip(keys, ["positive", "negative", "uncertain"], strict=True)))
    for key in keys[:0:-1]:
        tab.press("u")
        expect(tab.card).to_have_attribute("data-key", key)
    tab.expect_progress("1 judged, 4 left")
    # The keys work after a click into the stored page, too.
    tab.stored.click()
    tab.press("y")
    tab.expect_verdicts({keys[1]: "positive"})
    assert set(tab.read(judgments.c.who)) == {("yuns",)}


def test_a_stored_page_runs_nothing_and_loads_nothing(open_tab, web):
    outside = web.serve({})
    act = f"top.document.title='ran';fetch('{outside.url}ran')"
    html = f"""<meta http-equiv=refresh content="0;url={outside.url}"><base href="{outside.url}">
        <link rel=stylesheet href=s.css><style>@import "i.css";</style><script src=s.js></script>
        <body onload="{act}" background=b.png><script>{act}</script><img src=i onerror="{act}">
        <iframe src=f></iframe><object data=o></object><svg onload="{act}"></svg>
        <p>"&gt;&lt;script&gt;{act}&lt;/script&gt; 教授の略歴 <a href="javascript:{act}">here</a>"""
    title = f'</h2><img src="{outside.url}title" onerror="{act}">'
    tab = open_tab([Invented("http://a.test/?q='&lt;b&gt;", title=title, html=html)])
    expect(tab.stored.locator("mark").first).to_have_text("教授")
    expect(tab.card.locator("h2")).to_have_text(title)
    tab.stored.get_by_text("here").click()
    # Even a script that got into the frame would be stopped.
    with tab.page.expect_console_message(lambda message: "sandboxed" in message.text):
        tab.card.locator("iframe").evaluate("(f, s) => { f.srcdoc = s }", f"<script>{act}</script>")
    assert tab.page.title() == "Judge · homepager"
    tab.page.get_by_role("link", name="Pages").click()
    expect(tab.page.locator("tbody a")).to_have_text(title)
    assert outside.hits == []


def test_members_and_neighbours_are_one_click_away(open_tab):
    entry = Invented("http://a.test/lab/kim/", title="Kim", html='<a href="../news">latest</a>')
    member = Invented(f"{entry.url}cv", "negative", title="Vita", html="Born.", entry=entry.url)
    news = Invented("http://a.test/lab/news", "negative", title="News", html="Moved.")
    tab = open_tab([entry, member, news, Invented("http://a.test/", "negative", title="Top")])
    expect(tab.card.locator("h3")).to_have_text(["Members", "Above", "Links to"])
    tab.card.get_by_role("link", name="Vita").click()
    expect(tab.stored).to_have_text("Born.")
    tab.press("Escape")
    tab.stored.get_by_text("latest").click()
    expect(tab.stored).to_have_text("Moved.")
    tab.press("y")
    expect(tab.card).to_contain_text("positive by a person")
    tab.expect_verdicts({news.key: "positive", entry.key: "uncertain"})


def test_pages_of_one_template_are_judged_together(open_tab):
    tab = open_tab(people(6, template="profile", html="A profile."))
    expect(tab.card).to_contain_text("List the pages of this template")
    tab.press("t")
    expect(tab.card.get_by_role("checkbox")).to_have_count(6)
    expect(tab.stored).to_have_text("A profile.")
    tab.press("ArrowDown")
    tab.press("Space")
    spared = tab.card.locator("input:not(:checked)").get_attribute("data-key")
    tab.press("y")
    tab.expect_verdicts({page.key: "positive" for page in people(6)} | {spared: "uncertain"})
    expect(tab.card).to_have_attribute("data-key", spared)
    tab.press("u")
    tab.expect_verdicts({page.key: "uncertain" for page in people(6)})


def test_a_verdict_is_found_and_corrected(open_tab):
    wrong = Invented("http://a.test/x", "positive", title="研究室の案内")
    tab = open_tab([wrong, *people(3)], "/sites")
    tab.page.get_by_role("link", name="a.test").click()
    tab.page.get_by_role("searchbox").fill("案内")
    tab.press("Enter")
    expect(tab.page.locator("tbody tr")).to_have_count(1)
    tab.page.get_by_role("link", name=wrong.title).click()
    tab.card.wait_for()
    tab.press("n")
    expect(tab.card).to_contain_text("negative by a person")
    tab.press("Escape")
    expect(tab.page.get_by_role("searchbox")).to_have_value("案内")


def test_an_answer_that_is_not_stored_brings_its_page_back(open_tab):
    tab = open_tab(people(2))
    key = tab.key
    tab.page.context.set_offline(True)
    tab.press("y")
    expect(tab.page.get_by_role("status")).to_contain_text("not stored")
    assert tab.key == key
    tab.page.context.set_offline(False)
    tab.press("y")
    tab.expect_verdicts({key: "positive"})


def test_an_audit_that_begins_hides_the_scores_and_ends_in_plots(open_tab):
    tab = open_tab(people(3))
    expect(tab.card).to_contain_text("Probability")
    begin_or_resume(tab.workspace, 1)
    for left in (2, 1):
        tab.press("y")
        tab.expect_progress(f"{left} left in this round")
        expect(tab.card).to_contain_text("its score is hidden")
    tab.press("y")
    expect(tab.page.locator("#empty")).to_contain_text("No page waits")
    tab.page.get_by_role("link", name="Audit").click()
    expect(tab.page.locator(".headline")).to_contain_text("Certified on this collection")
    expect(tab.page.get_by_role("img", name="Lower bounds")).to_be_visible()
