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
