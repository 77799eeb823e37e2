"""What the fake workspace holds: people, channels and their messages."""

from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass, field
from functools import cached_property

TEAM, APP, BOT_USER, BOT_ID = "T0HOME", "A0TOPICBOT", "U0TOPICBOT", "B0TOPICBOT"
BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-fake", "xapp-fake", "fake-signing-secret"
ADDRESS = "https://example.slack.com/"


class Refusal(Exception):
    """An answer of `{"ok": false}`."""

    def __init__(self, error, **details):
        super().__init__(error)
        self.body = {"ok": False, "error": error, **details}


def user_object(id, name, *, tz="UTC", admin=False, guest=False, outsider=False, bot=False):
    return {
        "id": id,
        "team_id": "T0ELSEWHERE" if outsider else TEAM,
        "name": name.lower(),
        "real_name": name,
        "profile": {"display_name": name, "real_name": name},
        "tz": tz,
        "deleted": False,
        "is_admin": admin,
        "is_owner": False,
        "is_bot": bot,
        "is_restricted": guest,
        "is_ultra_restricted": False,
    }


class History:
    """One channel's messages, indexed so that a page costs only its own length."""

    def __init__(self, records=()):
        self.records = {}
        self.top = []  # the ts of what the channel itself shows, oldest first
        self.replies = {}
        for record in sorted(records, key=lambda record: float(record["ts"])):
            self.add(record)

    def add(self, record):
        ts, parent = record["ts"], record.get("thread_ts")
        if ts in self.records:
            return
        self.records[ts] = record
        if parent and parent != ts:
            insort(self.replies.setdefault(parent, []), ts, key=float)
        if parent in (None, ts) or record.get("subtype") == "thread_broadcast":
            insort(self.top, ts, key=float)

    def remove(self, ts):
        parent = self.records.pop(ts).get("thread_ts")
        for index in (self.top, self.replies.get(parent, [])):
            position = bisect_left(index, float(ts), key=float)
            if index[position : position + 1] == [ts]:
                del index[position]

    def shown(self, ts):
        """A message as the API gives it, with a parent's summary of its thread."""
        record = dict(self.records[ts])
        if replies := self.replies.get(ts):
            return record | {"thread_ts": ts, "reply_count": len(replies), "latest_reply": replies[-1]}
        for stale in ("reply_count", "latest_reply"):
            record.pop(stale, None)
        return record


def between(index, oldest, latest, inclusive):
    """The positions in a sorted list of ts that lie between two times."""
    after, before = (bisect_left, bisect_right) if inclusive else (bisect_right, bisect_left)
    return range(after(index, oldest, key=float), before(index, latest, key=float))


@dataclass
class Conversation:
    id: str
    name: str
    members: set = field(default_factory=set)
    private: bool = False
    shared: bool = False
    archived: bool = False
    direct: bool = False
    source: object = ()  # records, read only when the history is first needed

    @cached_property
    def history(self):
        return History(self.source)

    @property
    def kind(self):
        """As `types` names it."""
        if self.direct:
            return "im" if len(self.members) <= 2 else "mpim"
        return "private_channel" if self.private else "public_channel"

    @property
    def family(self):
        """As scopes and event subscriptions name it."""
        return FAMILIES[self.kind]

    def shown(self):
        if self.kind == "im":
            return {"id": self.id, "is_im": True, "is_archived": False, "user": min(self.members - {BOT_USER})}
        return {
            "id": self.id,
            "name": self.name,
            "is_channel": not self.direct,
            "is_group": False,
            "is_im": False,
            "is_mpim": self.direct,
            "is_private": self.private or self.direct,
            "is_archived": self.archived,
            "is_shared": self.shared,
            "is_ext_shared": self.shared,
            "is_pending_ext_shared": False,
            "is_member": BOT_USER in self.members,
        }


FAMILIES = {"public_channel": "channels", "private_channel": "groups", "im": "im", "mpim": "mpim"}
