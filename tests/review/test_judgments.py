import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from homepager.collection.exports.rows import read_rows
from homepager.collection.judgments import review_queue
from homepager.collection.judgments.history import (
    ids_after,
    last_judgment_id,
    record_judgments,
    undo_judgments,
)
from homepager.collection.schema import judgments, pages
from homepager.inputs.sheets import import_sheet, read_sheet
from homepager.inputs.tables import read_url_table
from tests.cli import exported, refuse, succeed
from tests.review.invented import Invented, collect, people

RELATED = [
    Invented("http://a.test/one/", copy_hash="same"),
    Invented("http://b.test/copy", copy_hash="same"),
    Invented("http://a.test/one/cv", "positive", entry="http://a.test/one/"),
    Invented("http://a.test/other", "negative"),
]


@pytest.fixture(scope="module")
def related(tmp_path_factory):
    with collect(tmp_path_factory.mktemp("related"), RELATED) as workspace:
        yield workspace.database


def state(connection):
    derived = pages.c["key", "verdict", "decided_by", "listed", "members"]
    queue = review_queue.current_queue(connection).first(connection)
    return connection.execute(select(derived).order_by("key")).all(), [p.key for p in queue]


def judge(connection, key, answer):
    last = last_judgment_id(connection)
    record_judgments(connection, {key: answer}, "someone")
    return ids_after(connection, last)


@given(st.lists(st.tuples(st.sampled_from(RELATED), st.sampled_from(["yes", "no", "unsure"]))))
def test_undoing_retraces_every_step(related, steps):
    with related.writing() as connection:
        done = [(state(connection), judge(connection, p.key, answer)) for p, answer in steps[:6]]
        for before, ids in reversed(done):
            assert undo_judgments(connection, ids, "someone")
            assert state(connection) == before
        connection.rollback()


def test_a_judgment_that_was_overruled_is_not_undone(related):
    with related.writing() as connection:
        ids = judge(connection, RELATED[0].key, "yes")
        judge(connection, RELATED[1].key, "no")
        assert undo_judgments(connection, ids, "someone") == []
        connection.rollback()


def test_the_pages_of_a_silent_reviewer_go_to_another(tmp_path, monkeypatch):
    with collect(tmp_path, people(1)) as workspace, workspace.database.writing() as connection:
        queue = review_queue.current_queue(connection)
        review_queue.claim(connection, "first", queue.first(connection))
        assert queue.open_to("second").size(connection) == 0
        monkeypatch.setattr(review_queue, "CLAIM_SECONDS", -1)
        review_queue.claim(connection, "first", [])
        assert queue.open_to("second").size(connection) == 1


def test_label_stores_who_and_reports_unknown_urls(tmp_path, store):
    place = ["-d", tmp_path, *(["--store", store] if store else [])]
    sheet = tmp_path / "sheet.csv"
    lines = ["URL\tラベル", "https://www.a.test/p0/\tはい", "a.test/p1\t×", "a.test/none\tyes"]
    sheet.write_text("\r\n".join(lines), encoding="utf-16")
    with collect(tmp_path, people(3), store) as workspace:
        result = succeed("label", sheet, "--who", "first", *place)
        with workspace.database.reading() as connection:
            stored = connection.execute(select(judgments.c["key", "answer", "who"])).all()
    assert sorted(stored) == [("a.test/p0", "yes", "first"), ("a.test/p1", "no", "first")]
    assert "Line 4: http://a.test/none is not in the collection" in result.stderr
    assert [(row["url"], row["decided_by"]) for row in exported(*place)] == [
        ("http://a.test/p0", "person")
    ]


def test_a_sheet_can_be_imported_again_and_a_blank_erases_nothing(tmp_path):
    sheet = tmp_path / "sheet.csv"
    with collect(tmp_path, people(3)) as workspace:
        sheet.write_text("url,label\na.test/p0,yes\na.test/p1,no\na.test/p2,no\n")
        assert (
            import_sheet(workspace.database, read_sheet(read_url_table(sheet)), "first").stored == 3
        )
        sheet.write_text("url,label\na.test/p0,yes\na.test/p1,\na.test/p2,unsure\n")
        again = import_sheet(workspace.database, read_sheet(read_url_table(sheet)), "first")
        assert (again.stored, again.unchanged, again.undecided) == (0, 1, 2)
        assert {row.decided_by for row in read_rows(workspace.database, "all")} == {"person"}


def test_a_sheet_with_a_bad_line_stores_nothing(tmp_path):
    (tmp_path / "sheet.csv").write_text("url,label\na.test/p0,yes\na.test/p1,perhaps\n")
    with collect(tmp_path, people(2)) as workspace:
        assert "line 3" in refuse("label", tmp_path / "sheet.csv", "-d", tmp_path)
        assert list(read_rows(workspace.database, "positive")) == []


@pytest.mark.parametrize(
    ("lines", "answers"),
    [
        ("url,verdict,decided_by\na.test/0,Yes,model\na.test/1,uncertain,model", ["yes", None]),
        ("url,verdict,decided_by\na.test/0,negative,person", ["no"]),
        ("url,verdict,decided_by,label\na.test/0,positive,model,no", ["no"]),
        ("url,verdict\na.test/0,positive", ["yes"]),
        ("url,title,label\na.test/0,?,\na.test/1,,?", [None, "unsure"]),
    ],
)
def test_which_cell_is_the_answer(tmp_path, lines, answers):
    (tmp_path / "sheet.csv").write_text(lines)
    assert [entry.answer for entry in read_sheet(tmp_path / "sheet.csv")] == answers


def test_an_export_cannot_certify_itself(tmp_path):
    with collect(tmp_path, RELATED):
        succeed("export", "--verdict", "all", "-o", tmp_path / "all.csv", "-d", tmp_path)
    assert "the model's own" in refuse("audit", "--answers", tmp_path / "all.csv", "-d", tmp_path)
