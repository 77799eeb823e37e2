"""What people do in the workspace. Each changes the state, then sends the events that Slack would."""

from functools import wraps

from tests.fake_slack.state import BOT_USER, Conversation, user_object

_CHANNEL_TYPES = {"channels": "channel", "groups": "group", "im": "im", "mpim": "mpim"}


def atomic(action):
    @wraps(action)
    def run(self, *args, **kwargs):
        with self.changing():
            return action(self, *args, **kwargs)

    return run


class Happenings:
    @atomic
    def add_user(self, name, *, id=None, **traits):
        """Traits: `tz`, `admin`, `guest`, `outsider`, `bot`."""
        id = id or self.next_id("U")
        self.users[id] = user_object(id, name, **traits)
        return id

    @atomic
    def rename_user(self, user, name):
        self.users[user] = self.users[user] | {"profile": {"display_name": name, "real_name": name}}
        self.emit({"type": "user_change", "user": self.users[user]})

    @atomic
    def add_channel(self, name, members=(), *, id=None, bot=True, **flags):
        """Flags: `private`, `shared`, `archived`, `direct`. Sends no event; for one, pass `bot=False` and `invite`."""
        id = id or self.next_id("D" if flags.get("direct") else "C")
        self.channels[id] = Conversation(id, name, {*members, BOT_USER} if bot else set(members), **flags)
        return id

    def direct_channel(self, user):
        """The bot's direct messages with someone."""
        id = "D" + user
        return id if id in self.channels else self.add_channel(id, [user], id=id, direct=True)

    @atomic
    def post(self, channel, user, text, *, thread=None, at=None, **fields):
        """Returns its ts. `at` backdates it, in seconds since 1970. `fields` go into the record as they are."""
        history = self.channels[channel].history
        ts = self.next_ts() if at is None else f"{float(at):.6f}"
        while ts in history.records:
            ts = f"{float(ts) + 1e-6:.6f}"
        record = {"type": "message", "user": user, "text": text, "ts": ts, **fields}
        history.add(record | {"thread_ts": thread} if thread else record)
        self._message_event(channel, history.shown(ts))
        self._mention_event(channel, ts)
        return ts

    def reply(self, channel, thread, user, text, *, broadcast=False, **fields):
        return self.post(
            channel, user, text, thread=thread, **fields | ({"subtype": "thread_broadcast"} if broadcast else {})
        )

    @atomic
    def edit(self, channel, ts, text, **fields):
        record = self.channels[channel].history.records[ts]
        now = self.next_ts()
        # The message records its edit only to the second.
        edited = {"user": record.get("user"), "ts": now[:-6] + "000000"}
        self._change(channel, record | {"text": text, "edited": edited, **fields}, now)
        self._mention_event(channel, ts)

    @atomic
    def unfurl(self, channel, ts):
        preview = {"title": "A page", "text": "The preview of a link", "from_url": "https://example.com/"}
        self._change(channel, self.channels[channel].history.records[ts] | {"attachments": [preview]}, self.next_ts())

    @atomic
    def delete(self, channel, ts):
        history = self.channels[channel].history
        previous = history.shown(ts)
        if history.replies.get(ts):
            tombstone = {"type": "message", "subtype": "tombstone", "user": "USLACKBOT", "hidden": True, "ts": ts}
            self._change(channel, tombstone | {"text": "This message was deleted."}, self.next_ts())
            return
        history.remove(ts)
        event = {"subtype": "message_deleted", "hidden": True, "deleted_ts": ts, "previous_message": previous}
        self._message_event(channel, event | {"ts": self.next_ts()})
        parent = history.records.get(previous.get("thread_ts"), {})
        if parent.get("subtype") == "tombstone" and not history.replies[parent["ts"]]:
            self.delete(channel, parent["ts"])

    @atomic
    def invite(self, channel, user=BOT_USER, *, by="U0INVITER"):
        conversation = self.channels[channel]
        conversation.members.add(user)
        if BOT_USER in conversation.members:
            event = {"type": "member_joined_channel", "user": user, "channel": channel, "team": self.team}
            self.emit(event | ({"inviter": by} if by else {}))

    @atomic
    def remove(self, channel, user=BOT_USER):
        if user == BOT_USER:
            self._channel_event(channel, "left")
        elif BOT_USER in self.channels[channel].members:
            self.emit({"type": "member_left_channel", "user": user, "channel": channel, "team": self.team})
        self.channels[channel].members.discard(user)

    @atomic
    def rename(self, channel, name):
        self.channels[channel].name = name
        self._channel_event(channel, "rename", {"id": channel, "name": name})

    @atomic
    def archive(self, channel, *, bot_stays=False):
        conversation = self.channels[channel]
        conversation.archived = True
        if not conversation.private:
            self._channel_event(channel, "archive")
        if not bot_stays:
            conversation.members.discard(BOT_USER)

    @atomic
    def unarchive(self, channel):
        self.channels[channel].archived = False

    @atomic
    def delete_channel(self, channel):
        self._channel_event(channel, "deleted")
        del self.channels[channel]

    @atomic
    def convert(self, channel, *, private=True):
        self.channels[channel].private = private
        to = "private" if private else "public"
        self.post(channel, "U0INVITER", f"made this channel {to}", subtype=f"channel_convert_to_{to}")

    @atomic
    def share(self, channel, shared=True):
        self.channels[channel].shared = shared
        self.emit({"type": "channel_shared" if shared else "channel_unshared", "channel": channel})

    @atomic
    def change_id(self, channel):
        """Returns the new id."""
        conversation = self.channels.pop(channel)
        conversation.id = self.next_id("C")
        self.channels[conversation.id] = conversation
        self.emit({"type": "channel_id_changed", "old_channel_id": channel, "new_channel_id": conversation.id})
        return conversation.id

    @atomic
    def revoke(self):
        self.revoked = True
        events = [{"type": "tokens_revoked", "tokens": {"bot": [BOT_USER]}}, {"type": "app_uninstalled"}]
        for event in self.faults.chance.sample(events, 2):
            self.emit(event)

    def _change(self, channel, record, now):
        history, ts = self.channels[channel].history, record["ts"]
        previous = history.shown(ts)
        history.records[ts] = record
        event = {"subtype": "message_changed", "hidden": True, "ts": now}
        self._message_event(channel, event | {"message": history.shown(ts), "previous_message": previous})

    def _message_event(self, channel, fields):
        conversation = self.channels[channel]
        if BOT_USER in conversation.members:
            where = {"channel": channel, "channel_type": _CHANNEL_TYPES[conversation.family]}
            self.emit(fields | where | {"type": "message", "event_ts": fields["ts"]}, f"message.{conversation.family}")

    def _mention_event(self, channel, ts):
        conversation = self.channels[channel]
        record = conversation.history.records[ts]
        if f"<@{BOT_USER}>" in record["text"] and BOT_USER in conversation.members and not conversation.direct:
            team = self.users.get(record.get("user"), {}).get("team_id", self.team)
            self.emit(record | {"type": "app_mention", "channel": channel, "team": team, "user_team": team})

    def _channel_event(self, channel, change, subject=None):
        conversation = self.channels[channel]
        if not conversation.private or BOT_USER in conversation.members:
            family = "group" if conversation.private else "channel"
            self.emit({"type": f"{family}_{change}", "channel": subject or channel})
