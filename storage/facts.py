"""Single values about the workspace and the bot's own progress."""

from storage.database import Database


def recall(db: Database, name: str) -> str | None:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def remember(db: Database, name: str, value: str | float) -> None:
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, str(value)))


def time_of(db: Database, name: str) -> float:
    """When something last happened, or 0 if it never has."""
    return float(recall(db, name) or 0)
