"""The fake is held to Slack's documented behaviour, through the real SDK and Bolt."""

import threading
from wsgiref.simple_server import make_server

import pytest
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.sample import write_sample_export
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET, message_problems, pings, view_problems


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **more):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, **more}}


BUTTON = {"type": "button", "text": plain("Rename"), "action_id": "rename", "value": "7"}
INPUT = {"type": "input", "label": plain("Name"), "element": {"type": "plain_text_input", "action_id": "name"}}
MODAL = {"type": "modal", "callback_id": "form", "title": plain("Rename"), "submit": plain("Save"), "blocks": [INPUT]}


@pytest.fixture
def client(slack):
    return WebClient(BOT_TOKEN, slack.api_url, retry_handlers=[])


def refusal(call, **arguments):
    with pytest.raises(SlackApiError) as caught:
        call(**arguments)
    return caught.value.response["error"]


@pytest.fixture(params=["socket", "http"])
def app(request, slack, client):
    app = App(client=client, signing_secret=SIGNING_SECRET)
    if request.param == "socket":
        handler = SocketModeHandler(app, APP_TOKEN, ping_interval=0.2)
        handler.connect()
        slack.wait_connected()
        yield app
        handler.client.auto_reconnect_enabled = False
        slack.drop_sockets()
        handler.close()
    else:
        with make_server("127.0.0.1", 0, SlackRequestHandler(app)) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            slack.delivery.url = f"http://127.0.0.1:{server.server_port}/slack/events"
            yield app
            server.shutdown()


def test_a_command_a_click_a_modal_and_a_mention_go_round(slack, app):
    ada = slack.add_user("Ada")
    general = slack.add_channel("general", [ada])
    statuses = []

    @app.command("/topics")
    def command(ack, respond):
        ack("Working")
        blocks = [{"type": "actions", "elements": [BUTTON]}]
        statuses.extend(respond(text="Done", blocks=blocks).status_code for _ in range(6))

    @app.action("rename")
    def click(ack, client, body):
        ack()
        client.views_open(trigger_id=body["trigger_id"], view=MODAL)

    @app.view("form")
    def submit(ack, view):
        ack(response_action="errors", errors={"block0": view["state"]["values"]["block0"]["name"]["value"] + "?"})

    app.event("message")(lambda: None)
    app.event("app_mention")(lambda client: client.chat_postEphemeral(channel=general, user=ada, text="Yes"))

    asked = slack.command(ada, general)
    assert asked.answer("Working").surface == "ephemeral"
    slack.wait(lambda: len(statuses) == 6)
    assert statuses == [200] * 5 + [404]
    modal = slack.click(asked.answer("Done"), "Rename").answer(surface="modal")
    assert slack.submit(modal, {"name": "Billing"}).answer().text == "Billing?"
    assert slack.mention(ada, general).answer().text == "Yes"


def test_history_is_newest_first_without_replies_and_hides_what_the_plan_does(slack, client):
    general = slack.add_channel("general")
    old, parent, new = (slack.post(general, "U1", "hello", at=1.6e9 + second) for second in range(3))
    reply = slack.reply(general, parent, "U2", "hi")
    slack.hidden_before = float(parent)

    first, last = (page.data for page in client.conversations_history(channel=general, limit=1))
    assert [message["ts"] for message in first["messages"] + last["messages"]] == [new, parent]
    assert (last["is_limited"], last["messages"][0]["latest_reply"]) == (True, reply)
    assert [m["ts"] for m in client.conversations_replies(channel=general, ts=parent)["messages"]] == [parent, reply]
    assert refusal(client.conversations_replies, channel=general, ts=old) == "thread_not_found"


def test_membership_and_scopes_are_checked(slack, client):
    public, private = slack.add_channel("a", bot=False), slack.add_channel("b", bot=False, private=True)
    assert refusal(client.conversations_history, channel=public) == "not_in_channel"
    assert refusal(client.conversations_info, channel=private) == "channel_not_found"
    slack.scopes.remove("channels:read")
    assert refusal(client.conversations_info, channel=public) == "missing_scope"
    assert "channels:read" not in client.auth_test().headers["x-oauth-scopes"]


def test_a_post_can_take_effect_though_its_connection_drops(slack, client):
    general = slack.add_channel("general")
    slack.faults.fail("chat.postMessage", "hang_up", times=1)
    metadata = {"event_type": "digest", "event_payload": {"week": "2026-W01"}}
    with pytest.raises(ConnectionError):
        client.chat_postMessage(channel=general, text="Digest", metadata=metadata)
    assert (
        client.conversations_history(channel=general, include_all_metadata=True)["messages"][0]["metadata"] == metadata
    )


def test_an_upload_can_be_shown_only_once_it_is_ready(slack, client):
    general = slack.add_channel("general")
    slack.scopes |= {"files:read", "files:write"}
    id = client.files_upload_v2(content=b"pixels", filename="map.png")["file"]["id"]
    post = {
        "channel": general,
        "text": "Map",
        "blocks": [{"type": "image", "alt_text": "map", "slack_file": {"id": id}}],
    }
    assert refusal(client.chat_postMessage, **post) == "invalid_blocks"
    slack.wait(lambda: client.files_info(file=id)["file"]["mimetype"])
    assert client.chat_postMessage(**post)["ok"]


def test_an_export_fills_the_workspace(slack, client, tmp_path):
    write_sample_export(tmp_path / "export")
    slack.load_export(tmp_path / "export")
    assert client.conversations_history(channel=slack.channel_id("general"), limit=5)["has_more"]


@pytest.mark.parametrize(
    "blocks",
    [
        [section("")],
        [section("x" * 3001)],
        [section("x")] * 51,
        [section("x" * 3000)] * 4,
        [{"type": "actions", "elements": [BUTTON, BUTTON]}],
        [{"type": "context", "elements": []}],
        [section("x") | {"accessory": {"type": "overflow", "options": []}}],
    ],
)
def test_bad_blocks_are_found(blocks):
    assert message_problems({"text": "x", "blocks": blocks})


def test_a_modal_title_has_24_characters_at_most():
    assert not view_problems(MODAL | {"title": plain("x" * 24)})
    assert view_problems(MODAL | {"title": plain("x" * 25)})


def test_pings_are_found_wherever_slack_would_act_on_them():
    assert pings({"text": "<!here>"}) and pings({"blocks": [section("<@U1>", verbatim=True)]})
    assert pings({"blocks": [section("hi @channel")]})
    assert not pings({"text": "&lt;!here&gt;", "blocks": [section("hi @channel", verbatim=True), plain("<@U1>")]})
