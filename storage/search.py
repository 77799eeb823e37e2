"""The search index. Triggers take a discussion out of it as soon as the discussion loses any text."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from analysis.search.entries import Entry
from storage.database import Database, as_list, transaction
from storage.facts import recall, remember
from storage.stale import Step, mark_fresh

# About a megabyte of the index is rewritten under each hold of the write lock.
PAGES_PER_MERGE = 250
# An index of this many discussions is written afresh in a fraction of a second.
REBUILT_AT_ONCE = 10_000
# In SQLite 3.40 each full merge adds levels to the index, which reads as corrupt once it has 2,000. A rebuild resets
# them, but holds the lock for seconds in a large store.
MERGES_BETWEEN_REBUILDS = 300


def save_entries(db: Database, discussions: Collection[int], entries: Mapping[int, Entry]) -> None:
    """Bring `discussions` up to date and off the queue. One without an entry is left out of search."""
    # FTS5 starts a new segment whenever row ids go backwards.
    saved = [(id, entries[id]) for id in sorted(discussions) if id in entries]
    with transaction(db):
        db.execute(
            "DELETE FROM search_sketches WHERE discussion IN (SELECT value FROM json_each(?))", (as_list(discussions),)
        )
        db.executemany(
            "INSERT INTO search_sketches VALUES (?, ?, ?)", ((entry.channel, id, entry.sketch) for id, entry in saved)
        )
        db.executemany(
            "INSERT INTO search_words (rowid, words, vectors) VALUES (?, ?, ?)",
            ((id, entry.words, entry.vectors) for id, entry in saved),
        )
        mark_fresh(db, Step.SEARCH, discussions)


@dataclass(frozen=True)
class StoredIndex:
    """The index, for the readers of `channels`. Use it within one transaction."""

    db: Database
    channels: frozenset[str]

    def sketches(self) -> bytes:
        # Joined by SQLite, here and below: making a Python row for each discussion would take most of a search.
        query = "SELECT CAST(group_concat(sketch, '') AS BLOB) FROM search_sketches WHERE channel = ?"
        return b"".join(self.db.execute(query, (channel,)).fetchone()[0] or b"" for channel in sorted(self.channels))

    def holding(self, word: str) -> str:
        literal = '"' + word.replace('"', '""') + '"'
        query = "SELECT group_concat(rowid) FROM search_words WHERE search_words MATCH ?"
        return self.db.execute(query, (literal,)).fetchone()[0] or ""

    def entries(self, discussions: list[int]) -> list[Entry]:
        rows = self.db.execute(
            """SELECT channel, words, vectors, sketch FROM json_each(?) AS wanted
            CROSS JOIN search_sketches ON discussion = wanted.value
            CROSS JOIN search_words ON search_words.rowid = discussion ORDER BY wanted.key""",
            (as_list(discussions),),
        )
        return list(map(Entry._make, rows))


def compact(db: Database) -> None:
    """Erase deleted words from the index, which until then only marks them. `empty_log` clears their last copies."""
    merges = int(recall(db, "search_merges") or 0)
    (size,) = db.execute("SELECT count(*) FROM search_sketches").fetchone()
    if size <= REBUILT_AT_ONCE or merges >= MERGES_BETWEEN_REBUILDS:
        with transaction(db):
            db.execute("INSERT INTO search_words (search_words) VALUES ('rebuild')")
            remember(db, "search_merges", 0)
        return
    remember(db, "search_merges", merges + 1)
    _merge_all(db)
    # FTS5 drops the marks only when it merges into its top level, and goes there for certain only from segments
    # on different levels. A tiny new one beside the merged one sees to that.
    with transaction(db):
        db.execute("INSERT INTO search_words (rowid, words) VALUES (-1, '0')")
        db.execute("DELETE FROM search_words WHERE rowid = -1")
    _merge_all(db)


def _merge_all(db: Database) -> None:
    # A negative size begins a merge of every segment; positive ones carry it on, whatever is written meanwhile.
    pages = -PAGES_PER_MERGE
    while _merge(db, pages):
        pages = PAGES_PER_MERGE


def _merge(db: Database, pages: int) -> bool:
    """Whether there was anything to merge, which FTS5 tells by changing more than one row."""
    started, changes = time.monotonic(), db.total_changes
    with transaction(db):
        db.execute("INSERT INTO search_words (search_words, rank) VALUES ('merge', ?)", (pages,))
    # SQLite has no queue for the lock: a waiting writer gets it only by finding it free.
    time.sleep(time.monotonic() - started)
    return db.total_changes - changes > 1
