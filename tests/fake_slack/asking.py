"""What people ask of the bot, and what they see in return."""

from contextlib import suppress
from dataclasses import dataclass

from tests.fake_slack import writing
from tests.fake_slack.blockkit import visible_text, walk
from tests.fake_slack.delivery import Envelope
from tests.fake_slack.happenings import atomic
from tests.fake_slack.state import APP, BOT_USER, Refusal


@dataclass(eq=False)
class Shown:
    """Something that the bot put in front of one person, or of a channel."""

    surface: str  # ephemeral, modal, home, errors (of a modal), message or update
    payload: dict
    user: str | None = None
    channel: str | None = None
    ts: str | None = None
    gone: bool = False  # replaced or deleted through `response_url`

    @property
    def text(self):
        return visible_text(self.payload)

    @property
    def blocks(self):
        return self.payload.get("blocks") or []

    @property
    def controls(self):
        """Each button, menu and input, with the id of its block."""
        return [
            node | {"block_id": block.get("block_id", f"block{number}")}
            for number, block in enumerate(self.blocks)
            for node in walk(block)
            if "action_id" in node
        ]


class Exchange:
    """One request to the bot, and everything that the asker is shown from then on."""

    def __init__(self, slack, user, channel=None, original=None):
        self.slack, self.user, self.channel, self.original = slack, user, channel, original
        self.id = slack.next_id("R")
        self.envelope = None
        self.responses = 0
        self.trigger_used = False
        self._since = len(slack.shown)
        slack.exchanges[self.id] = self

    @property
    def seen(self):
        return self.slack.seen_by(self.user, self._since)

    def answer(self, containing="", *, surface=None, timeout=20):
        """Wait for the first thing shown that holds this text. Posts to a channel count only if `surface` asks."""

        def first():
            fitting = (shown for shown in self.seen if (shown.surface == surface if surface else shown.user))
            return next((shown for shown in fitting if containing in shown.text), None)

        return self.slack.wait(first, timeout, lambda: f"no {containing!r} in {[shown.text for shown in self.seen]}")

    def ack_seconds(self):
        """Wait for the ack, which Slack accepts for three seconds, and say how long it took."""
        self.slack.wait(lambda: self.envelope.acked, 10, "no ack in time")
        return self.envelope.acked - self.envelope.sent


class Asking:
    @atomic
    def command(self, user, channel, text="", *, command="/topics"):
        exchange = self._begin(user, channel)
        self.require("commands")
        where = {"channel_id": channel, "channel_name": self.channels[channel].name, "team_id": self.team}
        payload = {"command": command, "text": text, "user_id": user, **where}
        return self._ask(exchange, "slash_commands", payload, lambda reply: writing.reply(self, exchange, reply))

    @atomic
    def shortcut(self, user, channel, ts, callback_id=None):
        """By default, the first message shortcut in the manifest."""
        exchange = self._begin(user, channel)
        self.require("commands")
        callback_id = callback_id or self.manifest["features"]["shortcuts"][0]["callback_id"]
        message = self.channels[channel].history.shown(ts)
        payload = {"type": "message_action", "callback_id": callback_id, "message": message, "message_ts": ts}
        return self._interact(exchange, payload)

    @atomic
    def mention(self, user, channel, text="", *, thread=None):
        """The exchange's `ts` is that of the mention."""
        exchange = Exchange(self, user, channel)
        exchange.ts = self.post(channel, user, f"<@{BOT_USER}> {text}".strip(), thread=thread)
        return exchange

    @atomic
    def open_home(self, user, tab="home"):
        exchange = Exchange(self, user)
        self.emit({"type": "app_home_opened", "user": user, "channel": self.direct_channel(user), "tab": tab})
        return exchange

    @atomic
    def click(self, shown, control, choice=None, *, user=None):
        """`control` is an action id, a button's text, or one of `shown.controls`; `choice` is an option or value."""
        if isinstance(control, str):
            fitting = [c for c in shown.controls if control in (c["action_id"], c.get("text", {}).get("text"))]
            assert fitting, f"no {control!r} among {[c['action_id'] for c in shown.controls]}"
            control = fitting[0]
        action = {key: control[key] for key in ("type", "action_id", "block_id", "text", "value") if key in control}
        action |= {} if control["type"] == "button" else _entered(control, choice)
        payload = {"type": "block_actions", "actions": [action | {"action_ts": self.next_ts()}]}
        if shown.surface in ("modal", "home"):
            payload |= {"view": shown.payload, "container": {"type": "view", "view_id": shown.payload["id"]}}
            return self._interact(Exchange(self, shown.user), payload)
        where = {"channel_id": shown.channel, "message_ts": shown.ts or self.next_ts(), "is_ephemeral": not shown.ts}
        payload["container"] = {"type": "message", **where}
        if shown.ts:
            payload["message"] = self.channels[shown.channel].history.shown(shown.ts)
        return self._interact(Exchange(self, user or shown.user, shown.channel, shown), payload)

    @atomic
    def submit(self, modal, values=None):
        """`values` are by action id. Inputs left out keep their initial values."""
        values, state = values or {}, {}
        assert set(values) <= {control["action_id"] for control in modal.controls}, "the modal has no such input"
        for control in modal.controls:
            if control["type"] != "button":
                entered = _entered(control, values.get(control["action_id"]))
                state.setdefault(control["block_id"], {})[control["action_id"]] = {"type": control["type"], **entered}

        def on_reply(reply):
            if reply.get("response_action") == "errors":
                self.show("errors", {"text": "\n".join(reply["errors"].values()), **reply}, user=modal.user)
            elif "view" in reply:
                writing.show_view(self, "modal", modal.user, reply["view"], modal.payload["id"])

        view = {"private_metadata": "", **modal.payload, "state": {"values": state}}
        return self._interact(Exchange(self, modal.user), {"type": "view_submission", "view": view}, on_reply)

    def _begin(self, user, channel):
        assert self.users[user]["team_id"] == self.team, "outsiders cannot run commands or shortcuts"
        return Exchange(self, user, channel)

    def _interact(self, exchange, payload, on_reply=None):
        user = self.users[exchange.user]
        payload["user"] = {"id": user["id"], "username": user["name"], "team_id": user["team_id"]}
        payload["team"] = {"id": self.team, "domain": "example"}
        if exchange.channel:
            payload["channel"] = {"id": exchange.channel, "name": self.channels[exchange.channel].name}
        return self._ask(exchange, "interactive", payload, on_reply)

    def _ask(self, exchange, kind, payload, on_reply):
        def on_ack(reply):
            if reply and on_reply:
                with suppress(Refusal):  # it is among the violations
                    on_reply(reply)

        payload |= {"api_app_id": APP, "trigger_id": exchange.id}
        if exchange.channel:
            payload["response_url"] = f"{self.origin}/respond/{exchange.id}"
        exchange.envelope = Envelope(exchange.id, kind, payload, on_ack)
        self.delivery.send(exchange.envelope)
        return exchange


def _entered(control, choice):
    """The state of an input after someone has entered `choice`, or left it alone."""
    kind = control["type"]
    options = [option for group in control.get("option_groups") or [control] for option in group.get("options", ())]

    def option(wanted):
        fitting = [option for option in options if wanted in (option["value"], option["text"]["text"])]
        assert fitting, f"no option {wanted!r} among {options}"
        return fitting[0]

    if kind in ("checkboxes", "multi_static_select"):
        chosen = control.get("initial_options", []) if choice is None else list(map(option, choice))
        return {"selected_options": chosen}
    if options:
        return {"selected_option": control.get("initial_option") if choice is None else option(choice)}
    if kind.endswith("_input"):
        return {"value": control.get("initial_value") if choice is None else choice}
    # timepicker has selected_time, users_select has selected_user, multi_users_select has selected_users.
    noun = kind.removesuffix("picker").removesuffix("s_select")
    noun = noun.removeprefix("multi_") + "s" if noun.startswith("multi_") else noun
    return {f"selected_{noun}": control.get(f"initial_{noun}") if choice is None else choice}
