"""Bolt's listeners for what people ask. Each acknowledges at once and leaves the work to other threads."""

import json
import logging
import re
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TypeVar

from slack_bolt import Ack, App
from slack_sdk.webhook import WebhookClient

from analysis.errors import InputError
from bot.ingest.payloads import Payload
from bot.logs import cause, logged_failure
from bot.render.blocks import Reply, actions, button, notice
from bot.render.forms import Form, entered
from bot.render.text import literal
from bot.settings import Settings
from bot.slack.access import Access
from bot.slack.browsing import which_screen
from bot.slack.client import SLACK_ERRORS, impatient_client
from bot.slack.commands import FORMS, SCREENS, answer_command, answer_mention, form_errors
from bot.slack.home import home_screen, publish
from bot.slack.request import Request, State
from bot.workspace import open_workspace
from storage.database import opened
from storage.deliveries import note_home

log = logging.getLogger(__name__)

SHORTCUT = "which_discussion"
# Slack repeats a mention when it retries and when the message is edited.
REMEMBERED_MENTIONS = 1_000

Result = TypeVar("Result")


@dataclass(frozen=True)
class Origin:
    """Who asked, and where the answer goes. Every one of these places is seen by the asker alone."""

    person: str
    channel: str | None = None  # None in the Home tab
    response_url: str | None = None
    thread: str | None = None
    replaces: bool = False


@dataclass(frozen=True)
class Desk:
    settings: Settings
    workers: Executor

    def answer(self, origin: Origin, work: Callable[[Request], Reply]) -> None:
        def run() -> None:
            reply = self._attempt(origin, work)
            if isinstance(reply, str):
                self._show(replace(origin, replaces=False), notice(reply))
            else:
                self._show(origin, reply)

        self._submit(run)

    def open_form(self, origin: Origin, trigger: str, name: str, state: State) -> None:
        # The trigger lasts three seconds, so the form opens empty and is filled in after.
        client = impatient_client(self.settings)
        opened_view = client.views_open(trigger_id=trigger, view=Form("One moment", notice("Loading…").blocks).view())

        def fill() -> None:
            form = self._attempt(origin, lambda request: FORMS[name][0](request, state))
            if isinstance(form, str):
                form = Form("Not possible", notice(form).blocks)
            memory = json.dumps({"state": state, "origin": vars(origin)})
            client.views_update(view_id=opened_view["view"]["id"], view=form.view(name, memory))

        self._submit(fill)

    def _submit(self, work: Callable[[], None]) -> None:
        self.workers.submit(logged_failure("Showing an answer")(work))

    def _attempt(self, origin: Origin, work: Callable[[Request], Result]) -> Result | str:
        """The result, or what to tell the asker instead."""
        try:
            with open_workspace(self.settings) as workspace:
                access = Access(workspace, impatient_client(self.settings))
                reader = access.reader(origin.person)
                return work(Request(access, reader, datetime.now(reader.zone), origin.channel))
        except InputError as error:
            return literal(str(error), 400)
        except SLACK_ERRORS as error:
            log.warning("A request failed: %s", cause(error))
            return f"I could not check that with Slack ({literal(cause(error))}). Please try again in a minute."
        except Exception:
            log.exception("A request failed")
            return "Something went wrong on my side. The bot's admin can find the cause in its log."

    def _show(self, origin: Origin, reply: Reply) -> None:
        client = impatient_client(self.settings)
        if origin.channel is None:
            with opened(self.settings.db) as db:
                back = [] if reply.text == "Home" else actions(button("Home", "home"))
                publish(client, origin.person, [*back, *reply.blocks])
                note_home(db, origin.person, time.time())
        elif origin.response_url:
            response = WebhookClient(origin.response_url).send(
                text=reply.text,
                blocks=reply.blocks,
                response_type="ephemeral",
                replace_original=origin.replaces,
                unfurl_links=False,
                unfurl_media=False,
            )
            if response.status_code != 200:
                log.warning("Slack refused an answer with status %s", response.status_code)
                self._show(replace(origin, response_url=None), reply)
        else:
            client.chat_postEphemeral(
                channel=origin.channel,
                user=origin.person,
                thread_ts=origin.thread,
                text=reply.text,
                blocks=reply.blocks,
            )


def register_requests(app: App, settings: Settings, workers: Executor) -> None:
    desk = Desk(settings, workers)
    mentions: deque[tuple[str, str]] = deque(maxlen=REMEMBERED_MENTIONS)

    @app.command(settings.command)
    def on_command(ack: Ack, body: Payload) -> None:
        ack()
        origin = Origin(body["user_id"], body["channel_id"], body["response_url"])
        desk.answer(origin, partial(answer_command, text=body.get("text") or ""))

    @app.shortcut(SHORTCUT)
    def on_shortcut(ack: Ack, body: Payload) -> None:
        ack()
        origin = Origin(body["user"]["id"], body["channel"]["id"], body["response_url"])
        desk.answer(origin, partial(which_screen, state={"channel": origin.channel, "ts": body["message"]["ts"]}))

    @app.event("app_mention")
    def on_mention(event: Payload) -> None:
        key = (event["channel"], event["ts"])
        if event.get("user") and not event.get("bot_id") and "edited" not in event and key not in mentions:
            mentions.append(key)
            origin = Origin(event["user"], event["channel"], thread=event.get("thread_ts"))
            desk.answer(origin, partial(answer_mention, text=event["text"], thread=origin.thread))

    @app.event("app_home_opened")
    def on_home(event: Payload) -> None:
        if event.get("tab") == "home":
            desk.answer(Origin(event["user"]), partial(home_screen, state={}))

    @app.action(re.compile(""))
    def on_click(ack: Ack, body: Payload, action: Payload) -> None:
        ack()
        name, state = action["action_id"].partition(":")[0], json.loads(action.get("value") or "{}")
        channel = (body.get("channel") or {}).get("id")
        origin = Origin(body["user"]["id"], channel, body.get("response_url"), replaces=True)
        if name in FORMS:
            desk.open_form(origin, body["trigger_id"], name, state)
        elif name in SCREENS:
            desk.answer(origin, lambda request: SCREENS[name](request, state))

    @app.view(re.compile("form-"))
    def on_submit(ack: Ack, body: Payload, view: Payload) -> None:
        values = entered(dict(view))
        if errors := form_errors(values):
            ack(response_action="errors", errors=errors)
            return
        ack()
        memory, submit = json.loads(view["private_metadata"]), FORMS[view["callback_id"]][1]
        origin = replace(Origin(**memory["origin"]), person=body["user"]["id"])
        desk.answer(origin, lambda request: submit(request, memory["state"] | values))
