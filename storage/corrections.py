"""Corrections, with who made them. Undoing one keeps its record."""

import json

from analysis.corrections import Action, Correction
from storage.database import Database, as_list


def add_correction(db: Database, correction: Correction) -> None:
    db.execute(
        """INSERT INTO corrections (action, person, made, channels, topic, ts, value)
        VALUES (:action, :person, :made, :channels, :topic, :ts, :value)""",
        vars(correction) | {"channels": as_list(sorted(correction.channels))},
    )


def undo_correction(db: Database, id: int, person: str) -> None:
    db.execute("UPDATE corrections SET undone_by = ? WHERE id = ?", (person, id))


def corrections_in_force(db: Database) -> list[Correction]:
    """Oldest first."""
    rows = db.execute(
        """SELECT action, person, made, channels, topic, ts, value, id FROM corrections
        WHERE undone_by IS NULL ORDER BY id"""
    )
    return [
        Correction(Action(action), person, made, frozenset(json.loads(channels)), *rest)
        for action, person, made, channels, *rest in rows
    ]
