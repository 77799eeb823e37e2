"""Messages that a person moved to another discussion. A thread moves whole, so a move is kept under its head."""

from analysis.errors import InputError
from analysis.model import Message
from storage.changes import message_at
from storage.database import Database, transaction


def pin_message(db: Database, channel: str, ts: str, target_ts: str) -> None:
    """Keep a message, with its thread, in whichever discussion holds the message `target_ts` of the same channel."""
    with transaction(db):
        message, target = _stored(db, channel, ts), _stored(db, channel, target_ts)
        head = message.thread or message.ts
        if not _leads_to(db, target, head):
            db.execute("INSERT OR REPLACE INTO moves VALUES (?, ?, ?)", (channel, head, float(target.ts)))
            _log_change(db, message)


def unpin_message(db: Database, channel: str, ts: str) -> None:
    """Let the linker place a message, with its thread, again."""
    with transaction(db):
        message = _stored(db, channel, ts)
        head = message.thread or message.ts
        if db.execute("DELETE FROM moves WHERE channel = ? AND head = ?", (channel, head)).rowcount:
            _log_change(db, message)


def channel_moves(db: Database, channel: str) -> dict[str, float]:
    """The time of each moved head's target."""
    return dict(db.execute("SELECT head, target FROM moves WHERE channel = ?", (channel,)))


def _leads_to(db: Database, target: Message, head: str) -> bool:
    """Whether `target` goes wherever `head` does. The two are together then, and a move would close a circle."""
    moves = channel_moves(db, target.channel)
    step: Message | None = target
    while step and (reached := step.thread or step.ts) != head:
        step = message_at(db, target.channel, moves.pop(reached)) if reached in moves else None
    return step is not None


def _stored(db: Database, channel: str, ts: str) -> Message:
    if message := message_at(db, channel, float(ts)):
        return message
    raise InputError(f"The message {ts} is not stored in that channel.")


def _log_change(db: Database, message: Message) -> None:
    db.execute("INSERT INTO changes (channel, time) VALUES (?, ?)", (message.channel, float(message.ts)))
