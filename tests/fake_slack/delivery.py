"""Gets events and interactions to the bot, by Socket Mode or by signed HTTP, and records its acks."""

import asyncio
import hashlib
import hmac
import json
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from tests.fake_slack.state import SIGNING_SECRET

ACK_SECONDS = 3
# The SDK reads a backlog of frames recursively, and overflows its stack on one that Slack's own pace never builds.
MAX_IN_FLIGHT = 100
MAX_DELAY = 0.3  # of a reordered or repeated event, in seconds


@dataclass
class Envelope:
    id: str
    type: str
    payload: dict
    on_ack: object = None
    retry: int = 0
    sent: float = 0.0
    acked: float | None = None


class Delivery:
    def __init__(self, slack):
        self.slack = slack
        self.url = None  # set it to deliver by HTTP
        self.signing_secret = SIGNING_SECRET
        self.sockets = {}
        self.connections = 0
        self.acks = 0
        self.unacked = []  # envelopes that were sent and not acked in time
        self._waiting = deque()
        self._in_flight = {}
        self._delayed = 0
        self._posts = set()

    @property
    def backlog(self):
        return len(self._waiting) + len(self._in_flight)

    @property
    def is_idle(self):
        return not (self.backlog or self._delayed)

    def start(self):
        self._loop = asyncio.get_running_loop()
        self._wake = asyncio.Event()
        self._session = aiohttp.ClientSession()
        self._pump = self._loop.create_task(self._send_forever())

    async def close(self):
        for task in (self._pump, *self._posts):
            task.cancel()
        await self.drop_sockets()
        await self._session.close()

    def send(self, envelope, *, late=False):
        """With nobody listening, it is lost."""
        if not (self.sockets or self.url):
            return
        if late:
            self._delayed += 1
            delay = self.slack.faults.chance.uniform(0.02, MAX_DELAY)
            self._loop.call_soon_threadsafe(self._loop.call_later, delay, self._release, envelope)
            return
        # What a person does goes ahead of a backlog of events.
        (self._waiting.append if envelope.type == "events_api" else self._waiting.appendleft)(envelope)
        self._loop.call_soon_threadsafe(self._wake.set)

    async def serve_socket(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        with self.slack.changing():
            self.sockets[socket] = request.transport
            self.connections += 1
        try:
            async for frame in socket:
                if frame.type == aiohttp.WSMsgType.TEXT:
                    ack = json.loads(frame.data)
                    self._acknowledge(ack["envelope_id"], ack.get("payload"))
        except ConnectionError:
            pass
        finally:
            with self.slack.changing():
                del self.sockets[socket]
                if not self.sockets:
                    self._waiting.clear()
                    self._in_flight.clear()
        return socket

    async def drop_sockets(self, reason=None):
        for socket, transport in list(self.sockets.items()):
            if reason == "close":
                await socket.close()
            elif reason:
                with suppress(ConnectionError):
                    await socket.send_json({"type": "disconnect", "reason": reason})
            else:
                transport.abort()

    def _release(self, envelope):
        with self.slack.changing():
            self._delayed -= 1
            self.send(envelope)

    def _acknowledge(self, id, payload):
        with self.slack.changing():
            if envelope := self._in_flight.pop(id, None):
                envelope.acked = time.monotonic()
                self.acks += 1
                if envelope.on_ack:
                    envelope.on_ack(payload)
        self._wake.set()

    async def _send_forever(self):
        while True:
            timer = self._loop.call_later(0.5, self._wake.set)
            await self._wake.wait()
            timer.cancel()
            self._wake.clear()
            while envelope := self._next():
                if self.url:
                    task = self._loop.create_task(self._post(envelope))
                    self._posts.add(task)
                    task.add_done_callback(self._posts.discard)
                elif self.sockets:
                    with suppress(ConnectionError):
                        await next(reversed(self.sockets)).send_json(_frame(envelope))

    def _next(self):
        with self.slack.changing():
            now = time.monotonic()
            while (oldest := next(iter(self._in_flight.values()), None)) and now - oldest.sent > ACK_SECONDS:
                self.unacked.append(self._in_flight.pop(oldest.id))
                if oldest.type == "events_api" and not oldest.retry:
                    self._waiting.append(Envelope(oldest.id + "-retry", oldest.type, oldest.payload, retry=1))
            if not self._waiting or len(self._in_flight) >= MAX_IN_FLIGHT:
                return None
            envelope = self._waiting.popleft()
            envelope.sent = now
            self._in_flight[envelope.id] = envelope
            return envelope

    async def _post(self, envelope):
        body, headers = _signed_request(envelope, self.signing_secret)
        with suppress(aiohttp.ClientError):
            async with self._session.post(self.url, data=body, headers=headers) as response:
                text = await response.text()
                if response.status == 200:
                    is_json = response.content_type == "application/json"
                    self._acknowledge(envelope.id, text and (json.loads(text) if is_json else {"text": text}))


def _frame(envelope):
    frame = {"type": envelope.type, "envelope_id": envelope.id, "payload": envelope.payload}
    if envelope.type == "events_api":
        frame |= {"retry_attempt": envelope.retry, "retry_reason": "timeout" if envelope.retry else ""}
    return frame | {"accepts_response_payload": envelope.type != "events_api"}


def _signed_request(envelope, secret):
    if envelope.type == "events_api":
        body, content_type = json.dumps(envelope.payload), "application/json"
    else:
        form = envelope.payload if envelope.type == "slash_commands" else {"payload": json.dumps(envelope.payload)}
        body, content_type = urlencode(form), "application/x-www-form-urlencoded"
    timestamp = str(int(time.time()))
    signature = hmac.new(secret.encode(), f"v0:{timestamp}:{body}".encode(), hashlib.sha256).hexdigest()
    headers = {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": f"v0={signature}"}
    return body, headers | {"Content-Type": content_type}
