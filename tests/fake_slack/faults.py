"""What the fake Slack can be told to get wrong."""

import random
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

# Calls a minute, from Slack's published tiers.
TIERS = {
    "conversations.history": 50,
    "conversations.replies": 50,
    "conversations.info": 50,
    "conversations.join": 50,
    "users.conversations": 50,
    "conversations.list": 20,
    "users.list": 20,
    "conversations.members": 100,
    "users.info": 100,
    "views.open": 100,
    "views.publish": 100,
    "views.update": 100,
    "chat.postMessage": 60,
}
SLOW_METHODS = ("conversations.history", "conversations.replies")
SLOW_PAGE = 15


@dataclass
class Failure:
    method: str
    error: object
    times: float
    channel: str | None


@dataclass
class Faults:
    """Set any field at any time. Fractions are chances, drawn from a seeded generator."""

    drop: float = 0
    repeat: float = 0
    reorder: float = 0
    ratelimited: float = 0
    server_error: float = 0
    retry_after: int = 0
    short_pages: float = 0
    expired_cursors: float = 0
    slow_tier: bool = False  # 15 messages a page and, if `minute` is set, one page a minute
    minute: float | None = None  # enforce the rate limits, with a minute lasting this many seconds
    spared: tuple = ("auth.test", "apps.connections.open")  # from random 429s and 500s
    chance: random.Random = field(default_factory=lambda: random.Random(0))
    failures: list = field(default_factory=list)
    _recent_calls: dict = field(default_factory=lambda: defaultdict(deque))

    def fail(self, method, error, *, times=float("inf"), channel=None):
        """`error` is one of Slack's codes, 429, 500, or "hang_up": take effect, then drop the connection."""
        self.failures.append(Failure(method, error, times, channel))

    def clear(self):
        vars(self).update(vars(Faults(chance=self.chance)))

    def strikes(self, chance):
        return chance > 0 and self.chance.random() < chance

    def failure_for(self, method, channel):
        for failure in self.failures:
            if failure.method == method and failure.channel in (None, channel) and failure.times > 0:
                failure.times -= 1
                return failure.error
        if method in self.spared:
            return None
        return 429 if self.strikes(self.ratelimited) else 500 if self.strikes(self.server_error) else None

    def wait_for(self, method):
        """Seconds until the method's rate limit allows a call. At 0, the call is counted."""
        if not self.minute or method not in TIERS:
            return 0
        now, calls = time.monotonic(), self._recent_calls[method]
        while calls and calls[0] <= now - self.minute:
            calls.popleft()
        if len(calls) >= (1 if self.slow_tier and method in SLOW_METHODS else TIERS[method]):
            return calls[0] + self.minute - now
        calls.append(now)
        return 0

    def page_size(self, method, limit):
        size = min(limit, SLOW_PAGE) if self.slow_tier and method in SLOW_METHODS else limit
        return self.chance.randrange(size) // 2 if self.strikes(self.short_pages) else size
