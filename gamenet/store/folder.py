"""A data folder: the lock that keeps a second server out, the archive in it, and what becomes of a damaged one."""

import errno
import logging
import math
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, count, islice
from pathlib import Path

from filelock import FileLock, Timeout

from gamenet.protocol.archive import Sealed
from gamenet.protocol.tickets import NetworkKey
from gamenet.store.archive import Archive
from gamenet.store.database import Damaged, Database, Unusable, read_only

log = logging.getLogger("gamenet")
FILE = "archive.sqlite3"
ROWS_A_STEP = 25
AFRESH_EVERY = 60.0
"""A disk that damages whatever is written to it must not be filled with damaged files."""
BAD_ROWS = 2000
"""After this many in a row, the rest of a damaged table is given up."""


class Folder:
    def __init__(self, path: Path, key: NetworkKey) -> None:
        self.path, self._file, self._key = path, path / FILE, key
        self._lock = FileLock(path / "lock", blocking=False, thread_local=False)
        self._archive: Archive | None = None
        self._inode = 0
        self._afresh_at = -math.inf

    def open(self) -> Archive:
        """Raises `Unusable` for what only a person can put right. Other errors may pass, or be damage."""
        if self._archive is None:
            try:
                self._archive = Archive(self._connect(), self._key)
            except Timeout:
                raise Unusable(
                    f"another server is using {self.path}: stop it, or give this one a folder of its own with --data"
                ) from None
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
                    raise
                cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
                raise Unusable(f"cannot use {error.filename}: {cause}; choose another folder with --data") from None
        return self._archive

    def may_hold(self, game: str) -> bool:
        """For any thread."""
        archive = self._archive
        return archive is None or archive.sieve.may_hold(game)

    def check_in_place(self) -> None:
        """SQLite would go on writing to a file that has been deleted."""
        if self._archive and not (self._file.exists() and self._file.stat().st_ino == self._inode):
            self._lock.release()
            raise Damaged("it was removed or replaced while in use")

    def start_afresh(self, damage: Exception) -> Archive:
        """Keep the damaged file under another name. What is going is rescued now, and the rest by `salvage`."""
        if time.monotonic() < self._afresh_at + AFRESH_EVERY:
            raise Unusable(f"{FILE} is damaged again ({damage})")
        self._afresh_at = time.monotonic()
        self._close_archive()
        self._take_lock()
        stamp = time.strftime("%Y%m%d-%H%M%S")
        names = (self.path / f"damaged-{stamp}{f'-{n}' if n > 1 else ''}.sqlite3" for n in count(1))
        kept = next(name for name in names if not name.exists())
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{self._file}{suffix}").rename(f"{kept}{suffix}")
        fate = f" It is kept as {kept}, and what can be read of it is saved." if kept.exists() else ""
        log.error("%s is damaged (%s).%s The other candidates fill in the rest", self._file, damage, fate)
        archive = self.open()
        with archive.writing():
            for sealed in chain(_readable(kept, "live"), _readable(kept, "tournaments")):
                archive.take_in(sealed)
        return archive

    def salvage(self) -> Iterator[None]:
        """In steps, from each damaged file that this archive has not yet been through to the end."""
        archive = self.open()
        for kept in sorted(self.path.glob("damaged-*.sqlite3")):
            if archive.db.fact(f"salvaged {kept.name}"):
                continue
            rows, saved = chain(*(_readable(kept, table) for table in ("live", "tournaments", "games"))), 0
            while batch := list(islice(rows, ROWS_A_STEP)):
                with archive.writing(sync=False):
                    for sealed in batch:
                        archive.take_in(sealed)
                        saved += archive.game(sealed.id) is not None
                yield
            with archive.writing():
                archive.db.set_fact(f"salvaged {kept.name}", True)
            log.warning("saved %d games from %s", saved, kept)

    def close(self) -> None:
        self._close_archive()
        self._lock.release()

    def _take_lock(self) -> None:
        if not self._lock.is_locked:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            self._lock.acquire()

    def _connect(self) -> Database:
        self._take_lock()
        with self._file.open("ab"):  # The system says why a file cannot be written. SQLite would only say that.
            self._inode = self._file.stat().st_ino
        return Database(self._file, self._key.curve.public)

    def _close_archive(self) -> None:
        if self._archive:
            self._archive.db.close()
            self._archive = None


def back_up(data: Path, target: Path) -> int:
    """Make a data folder of one moment of another, which may be in use. Returns how many games it holds."""
    draft = target / "unfinished.sqlite3"
    try:
        if not (data / FILE).is_file():
            raise Unusable(f"{data} has no {FILE}: give a server's data folder, such as GAMENET_HOME/data/A")
        if target.exists() and any(target.iterdir()):
            raise Unusable(f"{target} is not empty: give a new folder, so that nothing is overwritten")
        target.mkdir(0o700, parents=True, exist_ok=True)
        try:
            with closing(read_only(data / FILE)) as source:
                source.execute("VACUUM INTO ?", (str(draft.absolute()),))
            with closing(read_only(draft)) as copy:
                games: int = copy.execute("SELECT played FROM totals").fetchone()[0]
            with draft.open("ab") as file:
                os.fsync(file.fileno())
            draft.rename(target / FILE)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise Unusable(f"cannot copy {data} to {target}: {getattr(error, 'strerror', None) or error}") from None
    return games


def _readable(path: Path, table: str) -> Iterator[Sealed]:
    """Row by row, stepping over the pages that are bad. The tickets will tell which rows are sound."""
    moves = "NULL" if table == "tournaments" else "CAST(coalesce(moves, '') AS BLOB)"
    sql = (
        f"SELECT rowid, CAST(coalesce(id, '') AS TEXT), CAST(coalesce(ticket, '') AS BLOB), {moves}"
        f" FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
    )
    with suppress(sqlite3.Error), closing(read_only(path)) as damaged:
        damaged.execute("PRAGMA writable_schema = ON")  # Without it, SQLite reads nothing of a file that is cut short.
        rowid = bad = 0
        while bad < BAD_ROWS:
            try:
                rows = damaged.execute(sql, (rowid,)).fetchall()
            except sqlite3.Error:
                rowid, bad = rowid + 1 + bad // 100, bad + 1
                continue
            if not rows:
                return
            rowid, bad = max(rowid, rows[0][0]) + 1, 0
            yield Sealed(*rows[0][1:])
