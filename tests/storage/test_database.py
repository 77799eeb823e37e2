import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from analysis.errors import InputError
from storage import database
from storage.database import opened
from storage.facts import recall, remember

PATH = Path("topicbot.db")


def run(sql):
    with closing(sqlite3.connect(PATH)) as db:
        db.executescript(sql)


def test_a_new_database_is_in_wal_mode_and_private():
    with opened(PATH) as db:
        remember(db, "a", "b")
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert [file.stat().st_mode & 0o777 for file in Path().glob("topicbot.db*")] == [0o600] * 3


def test_an_older_database_is_migrated_and_keeps_its_data(monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(database, "MIGRATIONS", database.MIGRATIONS[:1])
        with opened(PATH) as db:
            remember(db, "a", "b")
    with opened(PATH) as db:
        assert recall(db, "a") == "b" and db.execute("SELECT count(*) FROM deliveries").fetchone() == (0,)


def test_a_failed_migration_changes_nothing(monkeypatch):
    opened(PATH).thing.close()
    before = PATH.read_bytes()
    Path("broken.sql").write_text("DROP TABLE people;\nSELECT * FROM nothing_there;")
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, Path("broken.sql")])
    with pytest.raises(sqlite3.OperationalError):
        opened(PATH)
    assert PATH.read_bytes() == before


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: run("CREATE TABLE messages (body)"), "another program's database"),
        (
            lambda: PATH.write_text("Not a database, but long enough to be taken for the header of one."),
            "not a database",
        ),
        (lambda: (opened(PATH).thing.close(), run("PRAGMA user_version = 999")), "newer topicbot"),
    ],
)
def test_a_foreign_or_newer_database_is_refused_untouched(make, said):
    make()
    before = PATH.read_bytes(), PATH.stat().st_mode
    with pytest.raises(InputError, match=said):
        opened(PATH)
    assert (PATH.read_bytes(), PATH.stat().st_mode) == before and list(Path().iterdir()) == [PATH]


def test_tables_without_rowids_declare_their_keys_first():
    """Otherwise the integrity check of SQLite 3.40 calls a sound database damaged."""
    with opened(PATH) as db:
        for (table,) in db.execute("SELECT name FROM pragma_table_list WHERE wr").fetchall():
            keys = [key for (key,) in db.execute("SELECT pk > 0 FROM pragma_table_info(?)", (table,))]
            assert keys == sorted(keys, reverse=True), table
