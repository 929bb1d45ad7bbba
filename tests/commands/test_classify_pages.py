from dataclasses import replace

import pytest

from homepager import HomepagerError, classify_pages
from tests.archives import campus_pages
from tests.cli import contents
from tests.web import campus


def test_the_rows_are_a_collection_s_in_the_order_given(ingested, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = dict(reversed(campus_pages().items()))
    rows = classify_pages(iter(pages.items()))
    assert [row.url for row in rows] == list(pages)
    assert {r.url: replace(r, fetched_at="") for r in rows} == {
        r.url: r for r in contents(ingested)
    }
    assert list(tmp_path.iterdir()) == []


def test_bytes_are_decoded_and_text_is_not():
    html = campus("ja")["/staff/asahina.html"].replace("utf-8", "shift_jis")
    rows = [classify_pages([("a.test/staff/a.html", each)]) for each in (html, html.encode("sjis"))]
    assert [row.name for (row,) in rows] == ["朝比奈 壮吾"] * 2


def test_no_page_and_a_page_past_a_limit(caplog):
    assert classify_pages([]) == classify_pages([("http://a.test/", "<div>" * 6000)]) == []
    assert "nested deeper" in caplog.text


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({"http://a.test/": "<p>"}, "not a pair"),
        ([("a b", "")], "not an http"),
        ([("a.test", None)], "Page 1"),
    ],
)
def test_bad_input_is_named(pages, cause):
    with pytest.raises(HomepagerError, match=cause):
        classify_pages(pages)
