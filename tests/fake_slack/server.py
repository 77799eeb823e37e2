"""The fake's HTTP side: one aiohttp server on a free loopback port, in a thread of its own."""

import asyncio
import json
import math
import threading
import traceback
from typing import NamedTuple

from aiohttp import web

from tests.fake_slack import reading, writing
from tests.fake_slack.state import APP_TOKEN, BOT_TOKEN, Refusal

METHODS = {
    **reading.METHODS,
    **writing.METHODS,
    "apps.connections.open": lambda slack, args: {"url": slack.origin.replace("http", "ws") + "/socket"},
}
_JSON_IN_FORMS = ("blocks", "view", "metadata", "files")


class Call(NamedTuple):
    method: str
    args: dict
    error: object  # None if it succeeded


class Server:
    def __init__(self, slack):
        self.slack = slack
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, name="fake-slack", daemon=True)

    def start(self):
        self._thread.start()
        return self.run(self._listen())

    def stop(self):
        self.run(self.slack.delivery.close())
        self.run(self._runner.cleanup())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    async def _listen(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/api/{method}", self._api)
        app.router.add_post("/respond/{id}", self._respond)
        app.router.add_post("/upload/{id}", self._upload)
        app.router.add_get("/socket", self.slack.delivery.serve_socket)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.slack.delivery.start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _api(self, request):
        slack, method = self.slack, request.match_info["method"]
        try:
            args = await _arguments(request)
        except ConnectionError:  # the caller was killed
            return web.Response(status=400)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        with slack.changing():
            wait = slack.faults.wait_for(method)
            failure = 429 if wait else slack.faults.failure_for(method, args.get("channel"))
            body = self._answer(method, token, args) if failure in (None, "hang_up") else Refusal(failure).body
            slack.calls.append(Call(method, args, failure or body.get("error")))
        if slack.after_call:
            await asyncio.to_thread(slack.after_call, Call(method, args, failure or body.get("error")))
        if failure == 429:
            headers = {"Retry-After": str(math.ceil(wait) or slack.faults.retry_after)}
            return web.json_response(Refusal("ratelimited").body, status=429, headers=headers)
        if failure == 500:
            return web.Response(status=500, text="Server Error")
        if failure == "hang_up" and request.transport:
            request.transport.abort()
        return web.json_response(body, headers={"x-oauth-scopes": ",".join(sorted(slack.scopes))})

    def _answer(self, method, token, args):
        try:
            if method not in METHODS:
                raise Refusal("unknown_method")
            if token not in (APP_TOKEN, BOT_TOKEN):
                raise Refusal("invalid_auth" if token else "not_authed")
            if (token == APP_TOKEN) != (method == "apps.connections.open"):
                raise Refusal("not_allowed_token_type")
            if self.slack.revoked and token == BOT_TOKEN:
                raise Refusal("token_revoked")
            return {"ok": True, **METHODS[method](self.slack, args)}
        except Refusal as refusal:
            return refusal.body
        except Exception:
            self.slack.violations.append(f"{method} could not be understood:\n{traceback.format_exc()}")
            return Refusal("invalid_arguments").body

    async def _respond(self, request):
        message = await request.json()
        with self.slack.changing():
            try:
                writing.respond(self.slack, self.slack.exchanges[request.match_info["id"]], message)
            except Refusal as refusal:
                return web.Response(status=404 if str(refusal).endswith("_url") else 400, text=str(refusal))
        return web.Response(text="ok")

    async def _upload(self, request):
        self.slack.files[request.match_info["id"]]["content"] = await request.read()
        return web.Response(text="OK")


async def _arguments(request):
    args = await request.json() if request.content_type == "application/json" else dict(await request.post())
    return args | {key: json.loads(args[key]) for key in _JSON_IN_FORMS if isinstance(args.get(key), str)}
