"""Opens the database file, and refuses one that this version must not touch."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from analysis.errors import InputError

Database = sqlite3.Connection

APPLICATION_ID = int.from_bytes(b"TPBT")
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
# Long enough to wait out the import of a large export.
LOCK_WAIT_SECONDS = 120


def connect(path: Path) -> Database:
    """Open the store at `path`, creating or migrating it as needed."""
    try:
        if not path.exists():
            path.touch(mode=0o600)
        db = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"Cannot open the database {path}: {getattr(error, 'strerror', error)}.") from error
    try:
        if _version(db, path) < len(MIGRATIONS):
            _migrate(db, path)
    except BaseException:
        db.close()
        raise
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    # Triggers give each insert a journal of its own. On disk, that is slow and puts messages in the temporary folder.
    db.execute("PRAGMA temp_store = MEMORY")
    return db


def opened(path: Path) -> closing[Database]:
    return closing(connect(path))


@contextmanager
def transaction(db: Database, *, write: bool = True) -> Iterator[None]:
    """All or nothing. With `write=False`, one consistent view. Inside another transaction, it joins that one."""
    if db.in_transaction:
        yield
        return
    # Taking the write lock first waits for other writers; upgrading a read would fail at once.
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield


def as_list(values: Iterable[str] | Iterable[int]) -> str:
    """A parameter for `IN (SELECT value FROM json_each(?))`, which has no limit on its length."""
    return json.dumps(list(values))


def _version(db: Database, path: Path) -> int:
    try:
        application, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith("SQLITE_READONLY"):
            raise InputError(f"Cannot write in the folder of {path}, which SQLite needs even to read.") from error
        raise InputError(f"{path} cannot be read as a topicbot database: {error}.") from error
    if application != APPLICATION_ID and (application or tables):
        raise InputError(f"{path} is another program's database. Choose another file with --db.")
    if version > len(MIGRATIONS):
        raise InputError(f"{path} was written by a newer topicbot. Upgrade topicbot to open it.")
    return int(version)


def _migrate(db: Database, path: Path) -> None:
    # Imported here because it loads NumPy, which opening an up-to-date database should not.
    import sqlite_utils

    path.chmod(0o600)
    db.execute("PRAGMA journal_mode = WAL")
    with transaction(db):
        # Read again under the lock: another process may have just migrated.
        for script in MIGRATIONS[_version(db, path) :]:
            sqlite_utils.Database(db, recursive_triggers=False).executescript(script.read_text("utf-8"))
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
