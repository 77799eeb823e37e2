"""People's display names."""

from collections.abc import Iterable

from analysis.model import Person
from storage.database import Database


def save_people(db: Database, people: Iterable[Person], *, current: bool) -> None:
    """Names that are not known to be `current` only fill gaps."""
    db.executemany(
        "INSERT INTO people VALUES (?, ?) ON CONFLICT DO UPDATE SET name = excluded.name WHERE ?",
        ((person.id, person.name, current) for person in people),
    )


def display_names(db: Database) -> dict[str, str]:
    return dict(db.execute("SELECT id, name FROM people"))
