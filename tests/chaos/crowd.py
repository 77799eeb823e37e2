"""A made-up crowd that talks, edits, deletes and rearranges its channels at random."""

import time

from analysis.model import DAY
from tests.fake_slack import BOT_USER

SUBJECTS = (
    "invoice refund payment tax receipt card billing",
    "deploy rollback release pipeline staging build canary",
    "database index query migration replica vacuum schema",
    "hiring interview candidate offer recruiter onboarding salary",
)


class Crowd:
    def __init__(self, slack, chance):
        self.slack, self.chance = slack, chance
        self.people = [slack.add_user(f"Person {n}") for n in range(12)]
        self.said = []  # (conversation, ts), since a channel's id can change
        self.steady = []  # these get digests, so the bot stays in them
        self.restless = [self._new_channel() for _ in range(3)]

    def found_steady_channel(self):
        """With a week's worth of talk that nobody will delete, so that its digest is never too quiet to post."""
        channel = self._new_channel()
        for n in range(5):
            began = time.time() - 4 * DAY + n * 3600
            parent = self._say(channel, at=began)
            for turn in range(1, 4):
                self._say(channel, thread=parent, at=began + 60 * turn)
        self.steady.append(channel)
        return channel.id

    def act(self):
        actions = (self._post, self._reply, self._edit, self._delete, self._unfurl, self._rearrange)
        with self.slack.changing():
            self.chance.choices(actions, (440, 280, 140, 110, 22, 8))[0]()

    def _new_channel(self):
        name, private = f"channel-{self.chance.getrandbits(32):x}", self.chance.random() < 0.3
        channel = self.slack.channels[self.slack.add_channel(name, self.people, private=private)]
        for _ in range(40):
            self.said.append((channel, self._say(channel, at=time.time() - self.chance.uniform(10, 700) * DAY)))
        # Real channels begin with a join, which nobody deletes.
        self._say(channel, at=time.time() - 701 * DAY, subtype="channel_join")
        return channel

    def _sentence(self):
        words = self.chance.choices(self.chance.choice(SUBJECTS).split(), k=6)
        return f"Does the {' '.join(words)} in ticket {self.chance.randrange(10**6)} look right?"

    def _say(self, channel, **where):
        return self.slack.post(channel.id, self.chance.choice(self.people), self._sentence(), **where)

    def _is_open(self, channel):
        return channel.id in self.slack.channels and not channel.archived

    def _some_message(self):
        """Mostly a recent one, so that its events can overtake each other."""
        while True:
            channel, ts = self.chance.choice(self.said[-20:] if self.chance.random() < 0.7 else self.said)
            record = channel.history.records.get(ts)
            if self._is_open(channel) and record and record.get("subtype") != "tombstone":
                return channel, record

    def _post(self):
        channel = self.chance.choice([*self.steady, *filter(self._is_open, self.restless)])
        self.said.append((channel, self._say(channel)))

    def _reply(self):
        channel, record = self._some_message()
        broadcast = {"subtype": "thread_broadcast"} if self.chance.random() < 0.05 else {}
        self.said.append((channel, self._say(channel, thread=record.get("thread_ts", record["ts"]), **broadcast)))

    def _edit(self):
        channel, record = self._some_message()
        self.slack.edit(channel.id, record["ts"], self._sentence())

    def _delete(self):
        channel, record = self._some_message()
        self.slack.delete(channel.id, record["ts"])

    def _unfurl(self):
        channel, record = self._some_message()
        self.slack.unfurl(channel.id, record["ts"])

    def _rearrange(self):
        slack, channel, roll = self.slack, self.chance.choice(self.restless), self.chance.random()
        if channel.archived:
            slack.unarchive(channel.id)
        elif BOT_USER not in channel.members:
            slack.invite(channel.id)
        elif roll < 0.25:
            slack.rename(channel.id, f"renamed-{self.chance.getrandbits(32):x}")
        elif roll < 0.45:
            slack.convert(channel.id, private=not channel.private)
        elif roll < 0.65:
            keeps_id = channel.shared or not channel.private
            slack.share(channel.id if keeps_id else slack.change_id(channel.id), not channel.shared)
        elif roll < 0.8:
            slack.remove(channel.id)
        elif roll < 0.92:
            slack.archive(channel.id)
        else:
            slack.delete_channel(channel.id)
            self.restless[self.restless.index(channel)] = self._new_channel()
