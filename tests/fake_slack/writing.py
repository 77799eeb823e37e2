"""The Web API's methods that change something or show something, and `response_url`."""

import time

from tests.fake_slack.blockkit import message_problems, view_problems, walk
from tests.fake_slack.reading import find_channel
from tests.fake_slack.state import APP, BOT_ID, BOT_USER, Refusal

RESPONSE_USES, RESPONSE_SECONDS, TRIGGER_SECONDS = 5, 1800, 3


def conversations_join(slack, args):
    slack.require("channels:join")
    channel = find_channel(slack, args.get("channel"))
    if channel.kind != "public_channel":
        raise Refusal("method_not_supported_for_channel_type")
    if channel.archived:
        raise Refusal("is_archived")
    if BOT_USER not in channel.members:
        slack.invite(channel.id, by=None)
    return {"channel": channel.shown()}


def conversations_open(slack, args):
    slack.require("im:write")
    if args.get("users") not in slack.users:
        raise Refusal("user_not_found")
    return {"channel": {"id": slack.direct_channel(args["users"])}}


def chat_post_message(slack, args):
    target = args.get("channel")
    channel = _writable_channel(slack, slack.direct_channel(target) if target in slack.users else target)
    ts = _post(slack, channel.id, _checked_message(slack, args))
    return {"channel": channel.id, "ts": ts, "message": channel.history.shown(ts)}


def chat_post_ephemeral(slack, args):
    channel = _writable_channel(slack, args.get("channel"))
    if args.get("user") not in channel.members:
        raise Refusal("user_not_in_channel")
    _checked_message(slack, args)
    # Slack accepts one for a thread that has no replies, and shows it to nobody.
    if not args.get("thread_ts") or channel.history.replies.get(args["thread_ts"]):
        slack.show("ephemeral", args, user=args["user"], channel=channel.id)
    return {"message_ts": slack.next_ts()}


def chat_update(slack, args):
    channel, record = _own_message(slack, args, "cant_update_message")
    _checked_message(slack, args)
    changes = {key: args[key] for key in ("blocks", "metadata") if key in args}
    slack.edit(channel, record["ts"], args.get("text") or "", **changes)
    slack.show("update", args, channel=channel, ts=record["ts"])
    return {"channel": channel, "ts": record["ts"]}


def chat_delete(slack, args):
    channel, record = _own_message(slack, args, "cant_delete_message")
    slack.delete(channel, record["ts"])
    return {"channel": channel, "ts": record["ts"]}


def views_open(slack, args):
    exchange = slack.exchanges.get(args.get("trigger_id"))
    if exchange is None:
        raise Refusal("invalid_trigger_id")
    if exchange.trigger_used:
        raise Refusal("exchanged_trigger_id")
    if time.monotonic() - exchange.envelope.sent > TRIGGER_SECONDS:
        raise Refusal("expired_trigger_id")
    exchange.trigger_used = True
    return show_view(slack, "modal", exchange.user, args.get("view"), slack.next_id("V"))


def views_update(slack, args):
    if args.get("view_id") not in slack.views:
        raise Refusal("not_found")
    shown = slack.views[args["view_id"]]
    return show_view(slack, shown.surface, shown.user, args.get("view"), args["view_id"])


def views_publish(slack, args):
    if args.get("user_id") not in slack.users:
        raise Refusal("user_not_found")
    return show_view(slack, "home", args["user_id"], args.get("view"), "V" + args["user_id"])


def files_get_upload_url(slack, args):
    slack.require("files:write")
    id = slack.next_id("F")
    slack.files[id] = {"name": args["filename"]}
    return {"file_id": id, "upload_url": f"{slack.origin}/upload/{id}"}


def files_complete_upload(slack, args):
    slack.require("files:write")
    if any("content" not in slack.files.get(file["id"], ()) for file in args["files"]):
        raise Refusal("file_not_found")
    if args.get("channel_id"):
        channel = _writable_channel(slack, args["channel_id"])
        text = args.get("initial_comment") or ""
        _post(slack, channel.id, {"text": text, "files": args["files"], "thread_ts": args.get("thread_ts")})
    for file in args["files"]:
        slack.files[file["id"]]["completed"] = True
    return {"files": args["files"]}


def files_delete(slack, args):
    slack.require("files:write")
    if slack.files.pop(args.get("file"), None) is None:
        raise Refusal("file_not_found")
    return {}


def respond(slack, exchange, message):
    """A post to an exchange's `response_url`."""
    exchange.responses += 1
    if exchange.responses > RESPONSE_USES:
        raise Refusal("used_url")
    if time.monotonic() - exchange.envelope.sent > RESPONSE_SECONDS:
        raise Refusal("expired_url")
    original = exchange.original
    if message.get("delete_original") and original:
        original.gone = True
        if original.ts:
            slack.delete(original.channel, original.ts)
        return
    # After a click, Slack replaces the message that was clicked unless told not to.
    if original and message.get("replace_original", True):
        _checked_message(slack, message)
        original.gone = True
        if original.ts:
            chat_update(slack, message | {"channel": original.channel, "ts": original.ts})
            return
    reply(slack, exchange, message)


def reply(slack, exchange, message):
    _checked_message(slack, message)
    if message.get("response_type") == "in_channel":
        _post(slack, exchange.channel, message)
    else:
        slack.show("ephemeral", message, user=exchange.user, channel=exchange.channel)


def show_view(slack, surface, user, view, id):
    problems = view_problems(view or {})
    if not problems and view["type"] != surface:
        problems = [f"expected a view of type {surface}"]
    _refuse(slack, "view_too_large" if "250 kB" in "".join(problems) else "invalid_arguments", problems)
    slack.views[id] = slack.show(surface, view | {"id": id}, user=user)
    return {"view": slack.views[id].payload}


def _post(slack, channel, message):
    fields = {key: message[key] for key in ("blocks", "files") if message.get(key)}
    if "." not in (message.get("metadata") or {}).get("event_type", "."):
        fields["metadata"] = message["metadata"]
    text, thread = message.get("text") or "", message.get("thread_ts")
    ts = slack.post(channel, BOT_USER, text, thread=thread, bot_id=BOT_ID, app_id=APP, **fields)
    slack.show("message", message, channel=channel, ts=ts)
    return ts


def _writable_channel(slack, id):
    slack.require("chat:write")
    channel = find_channel(slack, id)
    if channel.archived:
        raise Refusal("is_archived")
    if BOT_USER not in channel.members:
        raise Refusal("not_in_channel")
    return channel


def _own_message(slack, args, refusal):
    channel = _writable_channel(slack, args.get("channel"))
    record = channel.history.records.get(args.get("ts"))
    if record is None:
        raise Refusal("message_not_found")
    if record.get("user") != BOT_USER:
        raise Refusal(refusal)
    return channel.id, record


def _checked_message(slack, message):
    problems = message_problems(message)
    _refuse(slack, "msg_blocks_too_long" if "of JSON" in "".join(problems) else "invalid_blocks", problems)
    for node in walk(message.get("blocks")):
        if "slack_file" in node and not slack.files.get(node["slack_file"].get("id"), {}).get("ready"):
            raise Refusal("invalid_blocks")
    return message


def _refuse(slack, error, problems):
    if problems:
        slack.violations += problems
        raise Refusal(error, response_metadata={"messages": problems})


METHODS = {
    "chat.delete": chat_delete,
    "chat.postEphemeral": chat_post_ephemeral,
    "chat.postMessage": chat_post_message,
    "chat.update": chat_update,
    "conversations.join": conversations_join,
    "conversations.open": conversations_open,
    "files.completeUploadExternal": files_complete_upload,
    "files.delete": files_delete,
    "files.getUploadURLExternal": files_get_upload_url,
    "views.open": views_open,
    "views.publish": views_publish,
    "views.update": views_update,
}
