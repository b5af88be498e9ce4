"""Embeddings on disk, by content: one SQLite file for each model, shared by all our processes.

It is only ever a shortcut. Whatever goes wrong with it, a read gives fewer results and a write is lost.
"""

import hashlib
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from recall_ls.search.embedding.packing import Packed
from recall_ls.search.embedding.purges import FOLDER, note_purge

_FORMAT = 1
"""Raise it when the same text and model would give other bytes."""
_MOST_BYTES = 512 << 20
_KEEP_DAYS = 90
_BUSY_SECONDS = 2
_KEYS_A_STATEMENT = 500
_TABLES = ("summaries", "tokens", "claims")
# A file without the last table is of a version that kept the tokens of topics too. Those of entries are made again.
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS summaries (key INTEGER PRIMARY KEY, data BLOB, crc INTEGER, used INTEGER);
CREATE TABLE IF NOT EXISTS tokens (key INTEGER PRIMARY KEY, data BLOB, crc INTEGER);
CREATE TABLE IF NOT EXISTS claims (key INTEGER PRIMARY KEY, used INTEGER);
DELETE FROM tokens;
COMMIT;
"""


def clear_vectors(cache: Path) -> None:
    """Words can be guessed from vectors. The files are emptied in place, since other processes may have them open."""
    note_purge(cache)
    for path in (cache / FOLDER).glob("*.sqlite"):
        try:
            with closing(sqlite3.connect(path, timeout=5 * _BUSY_SECONDS)) as database:
                database.executescript("".join(f"DELETE FROM {table};" for table in _TABLES) + "VACUUM;")
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.Error:
            path.unlink(missing_ok=True)


class VectorCache:
    """Safe to use from several threads. It stores hashes of texts, never the texts."""

    def __init__(
        self, folder: Path, model: str, *, most_bytes: int = _MOST_BYTES, clock: Callable[[], float] = time.time
    ) -> None:
        self.path = folder / f"{model}-{_FORMAT}.sqlite"
        self._most_bytes = most_bytes
        self._clock = clock
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._in_memory = False

    def summaries(self, texts: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        with self._database() as database:
            found = _read(database, "summaries", texts)
            today = self._today()
            for keys in _batches([_key(text) for text in found]):
                stale = f"used < {today} AND key IN ({keys})"
                if database.execute(f"SELECT 1 FROM summaries WHERE {stale}").fetchall():
                    database.execute(f"UPDATE summaries SET used = {today} WHERE {stale}")
        return found

    def tokens(self, texts: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        with self._database() as database:
            found.update(_read(database, "tokens", texts))
        return found

    def claim(self, texts: Sequence[str]) -> list[str]:
        """Says that we are about to embed these, and returns those that no one else has claimed or finished."""
        taken = set[str]()
        insert = "INSERT OR IGNORE INTO claims SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM summaries WHERE key = ?)"
        with self._database() as database:
            for text in texts:
                if not database.execute(insert, (key := _key(text), self._today(), key)).rowcount:
                    taken.add(text)
        return [text for text in texts if text not in taken]

    def put(self, embeddings: Mapping[str, Packed], is_void: Callable[[], bool] = bool) -> None:
        """`is_void` is asked while the file is locked, so a purge comes either before it or after the write."""
        with self._database() as database:
            for text, (summary, tokens) in embeddings.items():
                key = _key(text)
                row = (key, summary, zlib.crc32(summary), self._today())
                database.execute("REPLACE INTO summaries VALUES (?, ?, ?, ?)", row)
                database.execute("DELETE FROM claims WHERE key = ?", (key,))
                if tokens:
                    database.execute("REPLACE INTO tokens VALUES (?, ?, ?)", (key, tokens, zlib.crc32(tokens)))
            if is_void():
                database.rollback()

    def trim(self) -> None:
        """Forgets what has long been unused, other models' files included, and the least recent if it is too large."""
        oldest = self._today() - _KEEP_DAYS
        with self._database() as database:
            database.execute("DELETE FROM claims WHERE used < ?", (self._today(),))
            size = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
            count, expired = database.execute("SELECT count(*), total(used < ?) FROM summaries", (oldest,)).fetchone()
            excess = count * (1 - 0.75 * self._most_bytes / size[0]) if size[0] > self._most_bytes else 0
            if evicted := int(max(excess, expired)):
                for table in ("tokens", "summaries"):
                    database.execute(
                        f"DELETE FROM {table} WHERE key IN (SELECT key FROM summaries ORDER BY used, key LIMIT ?)",
                        (evicted,),
                    )
        with suppress(OSError):
            for other in self.path.parent.glob("*.sqlite"):
                if other != self.path and other.stat().st_mtime // 86400 < oldest:
                    other.unlink()

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _today(self) -> int:
        return int(self._clock() // 86400)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction. An error ends the block quietly, and leaves the cache fit for the next."""
        with self._lock:
            if not self._in_memory and not os.path.exists(self.path):  # noqa: PTH110 (Path.exists can raise)
                self._disconnect()
            database = self._connection = self._connection or self._connect()
            try:
                with database:
                    yield database
            except sqlite3.Error as error:
                self._recover(error)

    def _connect(self) -> sqlite3.Connection:
        for _ in range(2):
            if self._in_memory:
                break
            try:
                self.path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.path.parent.mkdir(0o700, exist_ok=True)
                with suppress(FileExistsError):
                    self.path.touch(0o600, exist_ok=False)
                return _open(self.path)
            except sqlite3.Error as error:
                self._recover(error)
            except OSError:
                break
        self._in_memory = True
        return _open(":memory:")

    def _recover(self, error: sqlite3.Error) -> None:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
        if code & 0xFF == sqlite3.SQLITE_BUSY:
            return
        self._disconnect()
        if code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            with suppress(OSError):
                self.path.unlink()
        elif code != sqlite3.SQLITE_READONLY_DBMOVED:  # A full or read-only disk.
            self._in_memory = True

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _open(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False)
    try:
        connection.execute("PRAGMA synchronous = OFF")
        if len(connection.execute("SELECT name FROM sqlite_master").fetchall()) < len(_TABLES):
            connection.executescript(_SCHEMA)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _read(database: sqlite3.Connection, table: str, texts: Sequence[str]) -> dict[str, bytes]:
    by_key = {_key(text): text for text in texts}
    return {
        by_key[key]: data
        for keys in _batches(sorted(by_key))
        for key, data, crc in database.execute(f"SELECT key, data, crc FROM {table} WHERE key IN ({keys})")
        if key in by_key and isinstance(data, bytes) and zlib.crc32(data) == crc
    }


def _batches(keys: Sequence[int]) -> Iterator[str]:
    for at in range(0, len(keys), _KEYS_A_STATEMENT):
        yield ",".join(map(str, keys[at : at + _KEYS_A_STATEMENT]))


def _key(text: str) -> int:
    digest = hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)
