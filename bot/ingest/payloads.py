"""The one conversion from Slack's records, however they arrive, to our types."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from analysis.model import Channel, Kind, Message, Person
from bot.ingest.secrets import mask_secrets

Payload = Mapping[str, Any]

# Slack truncates messages here, so only a damaged record is longer.
MAX_TEXT = 40_000
_SPOKEN_SUBTYPES = frozenset({None, "", "thread_broadcast", "reply_broadcast", "file_share", "me_message"})
_TS = re.compile(r"[0-9]{1,10}(?:\.[0-9]{1,6})?")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# Plain strings: SQLite binds them faster than members of an enumeration.
_PERSON, _BOT, _NOTICE = Kind.PERSON.value, Kind.BOT.value, Kind.NOTICE.value


def to_message(channel: str, record: Payload) -> Message | None:
    """None for a record with no `ts`. One with fields of the wrong type raises `TypeError` or `ValueError`."""
    if not record.get("ts"):
        return None
    subtype = record.get("subtype")
    # Exports can log edits and deletions as records of their own, shaped like the live events.
    if subtype == "message_changed" and "message" in record:
        return to_message(channel, record["message"])
    if subtype == "message_deleted" and "deleted_ts" in record:
        return deleted_message(channel, _ts(record["deleted_ts"]))
    ts = _ts(record["ts"])
    # A parent gains `thread_ts` only with its first reply, and may lack it even then, so replies alone define threads.
    parent = record.get("thread_ts")
    thread = _ts(parent) if parent and parent != record["ts"] else None
    if subtype == "tombstone":
        return deleted_message(channel, ts, thread)
    bot = record.get("bot_id") or ""
    kind = _BOT if bot or subtype == "bot_message" else _PERSON if subtype in _SPOKEN_SUBTYPES else _NOTICE
    author = record.get("user") or record.get("username") or bot
    if author == "USLACKBOT" and kind == _PERSON:
        kind = _BOT
    text = mask_secrets(storable((record.get("text") or _other_text(record))[:MAX_TEXT]))
    edited = float((record["edited"] or {}).get("ts") or 0) if "edited" in record else 0.0
    return Message(channel, ts, storable(author), text, thread, kind, storable(bot) if bot else "", edited)


def deleted_message(channel: str, ts: str, thread: str | None = None) -> Message:
    return Message(channel, ts, "", "", thread, Kind.DELETED)


def to_channel(record: Payload) -> Channel:
    return Channel(
        storable(record["id"]),
        storable(record.get("name") or record["id"]),
        is_private=any(record.get(flag) for flag in ("is_private", "is_group", "is_im", "is_mpim")),
        is_shared=any(record.get(flag) for flag in ("is_ext_shared", "is_pending_ext_shared")),
        is_archived=bool(record.get("is_archived")),
    )


def to_person(id: str, record: Payload) -> Person:
    """From a user object, or from the `user_profile` on an exported message."""
    profile = record.get("profile") or record
    name = profile.get("display_name") or profile.get("real_name") or record.get("real_name") or record.get("name")
    return Person(storable(id), storable(name or id))


def is_guest(user: Payload) -> bool:
    return bool(user.get("is_restricted") or user.get("is_ultra_restricted"))


def storable(text: str) -> str:
    """In composed form, without the NULs and half surrogates that SQLite cannot hold as text."""
    if str.isascii(text) and "\0" not in text:
        return text
    return unicodedata.normalize("NFC", _UNSTORABLE.sub("", text))


def _ts(value: str | float) -> str:
    ts = value if isinstance(value, str) else f"{value:.6f}"
    if not _TS.fullmatch(ts):
        raise ValueError(f"{ts[:30]!r} is not a message timestamp")
    return ts


def _other_text(record: Payload) -> str:
    """What a message with no text of its own shows."""
    files = [_escaped(file.get("title") or "") for file in record.get("files") or ()]
    attachments = [
        "\n".join(filter(None, (attachment.get("title"), attachment.get("text")))) or attachment.get("fallback") or ""
        for attachment in record.get("attachments") or ()
    ]
    blocks = "".join(_block_text(record.get("blocks"))).strip()
    return "\n".join(filter(None, (blocks, *attachments, *files)))


def _block_text(node: Any) -> Iterator[str]:
    match node:
        case list():
            for child in node:
                yield from _block_text(child)
        case {"type": "user", "user_id": user}:
            yield f"<@{user}>"
        case {"type": "channel", "channel_id": channel}:
            yield f"<#{channel}>"
        case {"type": "link", "url": url}:
            yield f"<{_escaped(url)}|{_escaped(node.get('text') or url)}>"
        case {"type": "mrkdwn", "text": str(markup)}:
            yield markup + "\n"
        case {"type": "plain_text", "text": str(text)}:
            yield _escaped(text) + "\n"
        case {"text": str(text)}:
            yield _escaped(text)
        case {"type": "rich_text_preformatted"}:
            yield f"```{''.join(_block_text(node.get('elements')))}```"
        case {"type": str(kind)} if kind not in ("actions", "emoji"):
            yield from _block_text([node.get("text"), node.get("fields"), node.get("elements")])
            yield "\n" if kind.startswith("rich_text_") else ""


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
