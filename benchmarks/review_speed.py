"""How soon the review page shows the next page, in Chromium, on a large invented collection.

python -m benchmarks.review_speed [--pages N] [--pause S]

A time runs from the key's event to the frame after the one that paints the next stored page.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from homepager.audit.runs import begin_or_resume
from tests.review.invented import campus, collect
from tests.review.serving import chromium, reviewing, versions_in
from tests.web import profile

PRESSES = 150

TIME_NEXT_KEY = """() => {
  const shown = () => document.querySelector(".card.shown");
  const before = shown();
  const stored = () => shown()?.querySelector("iframe").contentDocument;
  const isReady = () => shown() !== before && stored()?.querySelector("mark");
  const frame = () => new Promise(requestAnimationFrame);
  window.timed = new Promise((done) => addEventListener("keydown", async (event) => {
    while (!isReady()) await frame();
    await frame();
    await frame();
    done(performance.now() - event.timeStamp);
  }, { once: true }));
}"""


def report(name, milliseconds):
    median, high, most = np.percentile(milliseconds, [50, 95, 100])
    print(f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms, most {most:.0f} ms")


def measure(name, browser, client, pause):
    page = browser.new_page()
    page.goto(client.origin)
    page.locator(".card.shown").wait_for()
    shown, served = [], []
    for number in range(PRESSES):
        time.sleep(pause)
        page.evaluate(TIME_NEXT_KEY)
        page.keyboard.press("yn"[number % 2])
        shown.append(page.evaluate("window.timed"))
    page.close()
    for _ in range(PRESSES):
        began = time.perf_counter()
        (card,) = client.post("next", more=1, count=False)["cards"]
        client.judge(versions_in(card), "no")
        served.append(1000 * (time.perf_counter() - began))
    report(f"{name}, key to next page", shown)
    report(f"{name}, the server's work to hand out a page and store its judgment", served)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000, metavar="N")
    parser.add_argument("--pause", type=float, default=0.3, metavar="S")
    arguments = parser.parse_args()
    links = "".join(f'<li><a href="/p{n}">Page {n}</a>' for n in range(0, 4_000, 20))
    html = profile(more=f"<ul>{links}</ul>")
    pages = campus(arguments.pages, sites=20, html=html, template="profile")
    print(f"{len(pages):,} pages, {sum(p.verdict == 'uncertain' for p in pages):,} uncertain")
    with (
        tempfile.TemporaryDirectory() as folder,
        collect(Path(folder), pages) as workspace,
        reviewing(Path(folder)) as client,
        chromium() as browser,
    ):
        measure("Uncertain pages", browser, client, arguments.pause)
        began = time.perf_counter()
        begin_or_resume(workspace, seed=0)
        print(f"Beginning an audit took {time.perf_counter() - began:.1f} s")
        measure("During an audit", browser, client, arguments.pause)


if __name__ == "__main__":
    main()
