"""The crawl state in a file, for one machine. contract.py gives the contract."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from homepager.crawler.state.contract import FORMAT, Claim, JournalChunk, Stage
from homepager.errors import HomepagerError, OutageError

FILE_NAME = "crawl-state.sqlite"

_SCHEMA = (
    """CREATE TABLE sites (
        site TEXT NOT NULL UNIQUE, stage TEXT NOT NULL DEFAULT 'crawl', owner TEXT, token TEXT,
        until REAL NOT NULL DEFAULT 0, strikes INTEGER NOT NULL DEFAULT 0,
        chunks INTEGER NOT NULL DEFAULT 0)""",
    "CREATE INDEX sites_by_stage ON sites (stage)",
    "CREATE TABLE journal (site TEXT, position INTEGER, chunk BLOB, UNIQUE (site, position))",
    "CREATE TABLE records (site TEXT, segment TEXT, data BLOB)",
    "CREATE INDEX records_by_segment ON records (site, segment)",
    "CREATE TABLE candidates (site TEXT UNIQUE, data BLOB)",
    f"PRAGMA user_version = {FORMAT}",
)
_FREE = "SELECT site, strikes FROM sites WHERE stage = ? AND until < ? ORDER BY rowid LIMIT ?"
# It is asked many times a second, and GROUP BY would read every site of a long seed list.
_BACKLOG = "SELECT (SELECT count(*) FROM sites), count(*) FROM sites WHERE stage = 'classify'"


class SqliteState:
    def __init__(self, path: Path, consumer: str, lease: float) -> None:
        self.lease = lease
        self._path, self._consumer = path, consumer
        self._lock = threading.RLock()
        with self._guarded():
            self._db = sqlite3.connect(path, 120, isolation_level=None, check_same_thread=False)
            self._db.executescript(
                "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA secure_delete = FAST"
            )
        with self._writing():
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise HomepagerError(f"{path} was written by a newer homepager: upgrade this one.")
            for statement in () if version else _SCHEMA:
                self._db.execute(statement)

    def submit(self, sites: Iterable[str]) -> None:
        with self._writing():
            query = "INSERT OR IGNORE INTO sites (site) SELECT value FROM json_each(?)"
            self._db.execute(query, (json.dumps(list(sites)),))

    def claim(self, stage: Stage, count: int) -> list[Claim]:
        if not self._read(_FREE, stage, time.time(), 1):
            return []
        with self._writing():
            now, token = time.time(), secrets.token_hex(8)
            claims = [Claim(site, token, n) for site, n in self._read(_FREE, stage, now, count)]
            self._db.executemany(
                "UPDATE sites SET owner = ?, token = ?, until = ? WHERE site = ?",
                [(self._consumer, token, now + self.lease, claim.site) for claim in claims],
            )
        return claims

    def renew(self, claims: Sequence[Claim]) -> set[str]:
        with self._writing():
            until = time.time() + self.lease
            return {claim.site for claim in claims if not self._set(claim, "until = ?", until)}

    def strike(self, claim: Claim) -> None:
        with self._writing():
            self._set(claim, "strikes = strikes + 1")

    def append(self, entries: Sequence[JournalChunk]) -> set[str]:
        with self._writing():
            return {entry.claim.site for entry in entries if not self._append(entry)}

    def journal(self, site: str) -> Iterator[bytes]:
        query = (
            "SELECT chunk FROM journal WHERE site = ? AND position >= ? ORDER BY position LIMIT 50"
        )
        position = 0
        while rows := self._read(query, site, position):
            yield from (chunk for (chunk,) in rows)
            position += len(rows)

    def unsealed(self, site: str) -> dict[str, bytes]:
        parts: dict[str, list[bytes]] = {}
        query = "SELECT segment, data FROM records WHERE site = ? ORDER BY segment, rowid"
        for segment, data in self._read(query, site):
            parts.setdefault(segment, []).append(data)
        return {segment: b"".join(records) for segment, records in parts.items()}

    def seal(self, claim: Claim, segment: str) -> None:
        with self._writing():
            if self._set(claim, "strikes = strikes"):
                query = "DELETE FROM records WHERE site = ? AND segment = ?"
                self._db.execute(query, (claim.site, segment))

    def advance(self, claim: Claim, candidates: bytes) -> None:
        with self._writing():
            if self._set(claim, "stage = 'classify', token = NULL, until = 0, strikes = 0"):
                self._db.execute("INSERT INTO candidates VALUES (?, ?)", (claim.site, candidates))

    def candidates(self, site: str) -> bytes:
        rows = self._read("SELECT data FROM candidates WHERE site = ?", site)
        return bytes(rows[0][0]) if rows else b""

    def release(self, claim: Claim, *, blameless: bool = True) -> None:
        with self._writing():
            self._set(claim, "token = NULL, until = 0, strikes = strikes * ?", not blameless)

    def done(self, claim: Claim) -> None:
        with self._writing():
            if self._set(claim, "strikes = strikes"):
                for table in ("sites", "journal", "records", "candidates"):
                    self._db.execute(f"DELETE FROM {table} WHERE site = ?", (claim.site,))

    def give_up(self, claim: Claim) -> None:
        self.done(claim)

    def recover(self) -> None:
        with self._writing():
            query = "UPDATE sites SET token = NULL, until = 0 WHERE owner = ?"
            self._db.execute(query, (self._consumer,))

    def backlog(self) -> dict[Stage, int]:
        [(total, crawled)] = self._read(_BACKLOG)
        return {"crawl": total - crawled, "classify": crawled}

    def close(self) -> None:
        with self._guarded():
            self._db.close()

    def _append(self, entry: JournalChunk) -> bool:
        site = entry.claim.site
        if self._read("SELECT chunks FROM sites WHERE site = ?", site) != [(entry.position,)]:
            return False
        if not self._set(entry.claim, "chunks = chunks + 1, strikes = 0"):
            return False
        self._db.execute(
            "INSERT INTO journal VALUES (?, ?, ?)", (site, entry.position, entry.chunk)
        )
        records = [(site, *each) for each in entry.records.items()]
        self._db.executemany("INSERT INTO records VALUES (?, ?, ?)", records)
        return True

    def _set(self, claim: Claim, assignments: str, *values: float) -> bool:
        """Whether the claim still holds."""
        query = f"UPDATE sites SET {assignments} WHERE site = ? AND token = ?"
        return bool(self._db.execute(query, (*values, claim.site, claim.token)).rowcount)

    def _read(self, query: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._guarded(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.OperationalError as error:
            raise OutageError(f"Cannot use the crawl state {self._path}: {error}.") from None
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise HomepagerError(
                f"{self._path} is damaged: delete it, and unfinished sites will be crawled anew."
            ) from None
