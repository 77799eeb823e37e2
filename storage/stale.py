"""The queue of discussions that the later steps of the analysis must look at again."""

from collections.abc import Collection, Iterable
from enum import StrEnum

from storage.database import Database, as_list


class Step(StrEnum):
    TOPICS = "topics"
    SEARCH = "search"


def mark_stale(db: Database, discussions: Collection[int], steps: Iterable[Step] = Step) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO stale SELECT ?, id FROM discussions WHERE id IN (SELECT value FROM json_each(?))",
        ((step, as_list(discussions)) for step in steps),
    )


def stale_discussions(db: Database, step: Step) -> list[int]:
    return [id for (id,) in db.execute("SELECT discussion FROM stale WHERE step = ? ORDER BY discussion", (step,))]


def mark_fresh(db: Database, step: Step, discussions: Iterable[int]) -> None:
    db.execute(
        "DELETE FROM stale WHERE step = ? AND discussion IN (SELECT value FROM json_each(?))",
        (step, as_list(discussions)),
    )


def has_stale(db: Database, step: Step) -> bool:
    return bool(db.execute("SELECT 1 FROM stale WHERE step = ? LIMIT 1", (step,)).fetchone())


def redo_step(db: Database, step: Step) -> None:
    db.execute("INSERT OR IGNORE INTO stale SELECT ?, id FROM discussions", (step,))


def has_changes(db: Database) -> bool:
    """Whether any message waits to be placed in a discussion."""
    return bool(db.execute("SELECT 1 FROM changes LIMIT 1").fetchone())
