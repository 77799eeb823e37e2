"""Compares the store with the fake Slack, using none of the product's own conversions."""

from tests.fake_slack.state import BOT_USER


def stored(db, channel):
    """The text of each message that is not deleted, by ts."""
    return dict(db.execute("SELECT ts, text FROM messages WHERE channel = ? AND kind != 'deleted'", (channel,)))


def differences(slack, db):
    """Every way in which the store departs from the channels that the bot can read. Empty when they agree."""
    with slack.changing():
        readable = [c for c in slack.channels.values() if BOT_USER in c.members and not c.direct]
        found = [difference for channel in readable for difference in _channel_differences(channel, db)]
    in_use = {id for (id,) in db.execute("SELECT id FROM channels WHERE standing = 'member' AND NOT is_archived")}
    return found + [(id, "is gone, yet in use") for id in in_use - {channel.id for channel in readable}]


def _channel_differences(channel, db):
    query = "SELECT name, is_private, is_shared, is_archived, standing FROM channels WHERE id = ?"
    row = db.execute(query, (channel.id,)).fetchone()
    if row != (channel.name, channel.private, channel.shared, channel.archived, "member"):
        yield channel.id, row
    query = "SELECT ts, author, thread, text FROM messages WHERE channel = ? AND kind != 'deleted'"
    ours = {ts: tuple(rest) for ts, *rest in db.execute(query, (channel.id,))}
    theirs = {
        ts: (record.get("user", ""), None if record.get("thread_ts") == ts else record.get("thread_ts"), record["text"])
        for ts, record in channel.history.records.items()
        if record.get("subtype") != "tombstone"
    }
    for ts in sorted(ours.keys() | theirs.keys()):
        if ours.get(ts) != theirs.get(ts):
            yield channel.id, ts, ours.get(ts), theirs.get(ts)
