"""The Web API's methods that read. Each takes the fake and the call's arguments, and is named after its method."""

import base64
from bisect import bisect_left

from tests.fake_slack.state import ADDRESS, BOT_ID, BOT_USER, FAMILIES, Refusal, between


def auth_test(slack, args):
    ids = {"team_id": slack.team, "user_id": BOT_USER, "bot_id": BOT_ID}
    return {"url": ADDRESS, "team": "Example", "user": "topicbot", "is_enterprise_install": False, **ids}


def conversations_list(slack, args):
    return _listing(slack, "conversations.list", args, lambda channel: True)


def users_conversations(slack, args):
    user = args.get("user") or BOT_USER
    if user not in slack.users:
        raise Refusal("user_not_found")
    answer = _listing(slack, "users.conversations", args, lambda channel: user in channel.members)
    for channel in answer["channels"]:
        channel.pop("is_member", None)
    return answer


def conversations_info(slack, args):
    return {"channel": find_channel(slack, args.get("channel"), "read").shown()}


def conversations_members(slack, args):
    members = sorted(find_channel(slack, args.get("channel"), "read").members)
    page, more = _page(slack, "conversations.members", args, members)
    return {"members": page, **more}


def users_info(slack, args):
    slack.require("users:read")
    if args.get("user") not in slack.users:
        raise Refusal("user_not_found")
    return {"user": slack.users[args["user"]]}


def users_list(slack, args):
    slack.require("users:read")
    locals_ = sorted(id for id, user in slack.users.items() if user["team_id"] == slack.users[BOT_USER]["team_id"])
    page, more = _page(slack, "users.list", args, locals_)
    return {"members": [slack.users[id] for id in page], **more}


def conversations_history(slack, args):
    history = _readable_history(slack, args)
    asked = _asked_range(history.top, args)
    start = max(asked.start, bisect_left(history.top, slack.hidden_before, key=float))
    cursor = _cursor(slack, args)
    stop = bisect_left(history.top, float(cursor) + 5e-7, key=float) if cursor else asked.stop
    first = max(start, stop - _size(slack, "conversations.history", args))
    following = history.top[first - 1] if first > start else None
    answer = _messages(history, reversed(history.top[first:stop]), following, args)
    return answer | ({"is_limited": True} if start > asked.start and not following else {})


def conversations_replies(slack, args):
    history, ts = _readable_history(slack, args), args.get("ts")
    if ts not in history.records or float(ts) < slack.hidden_before:
        raise Refusal("thread_not_found")
    replies = history.replies.get(ts, [])
    asked = _asked_range(replies, args)
    cursor = _cursor(slack, args)
    start = bisect_left(replies, float(cursor), key=float) if cursor else asked.start
    stop = min(asked.stop, start + _size(slack, "conversations.replies", args))
    return _messages(history, [ts, *replies[start:stop]], replies[stop] if stop < asked.stop else None, args)


def files_info(slack, args):
    slack.require("files:read")
    if args.get("file") not in slack.files:
        raise Refusal("file_not_found")
    file = slack.files[args["file"]]
    # Slack finishes an upload some time after it is completed; here, after one look.
    shown = {"id": args["file"], "name": file["name"], "mimetype": "image/png" if file.get("ready") else ""}
    file["ready"] = file.get("completed", False)
    return {"file": shown}


def find_channel(slack, id, permission=None):
    channel = slack.channels.get(id)
    if channel is None or not _is_visible(channel):
        raise Refusal("channel_not_found")
    if permission:
        slack.require(f"{channel.family}:{permission}")
    return channel


def is_set(args, flag):
    return args.get(flag) in (True, "1", "true")


def _is_visible(channel):
    return channel.kind == "public_channel" or BOT_USER in channel.members


def _listing(slack, method, args, is_wanted):
    kinds = (args.get("types") or "public_channel").split(",")
    for kind in kinds:
        if kind not in FAMILIES:
            raise Refusal("invalid_types")
        slack.require(f"{FAMILIES[kind]}:read")
    channels = (channel for channel in slack.channels.values() if channel.kind in kinds and _is_visible(channel))
    with_archived = not is_set(args, "exclude_archived")
    ids = sorted(channel.id for channel in channels if is_wanted(channel) and (with_archived or not channel.archived))
    page, more = _page(slack, method, args, ids)
    return {"channels": [slack.channels[id].shown() for id in page], **more}


def _readable_history(slack, args):
    channel = find_channel(slack, args.get("channel"), "history")
    if BOT_USER not in channel.members:
        raise Refusal("not_in_channel")
    return channel.history


def _asked_range(index, args):
    oldest, latest = float(args.get("oldest") or 0), float(args.get("latest") or "inf")
    return between(index, oldest, latest, is_set(args, "inclusive"))


def _messages(history, page, following, args):
    messages = [history.shown(ts) for ts in page]
    if not is_set(args, "include_all_metadata"):
        for message in messages:
            if "metadata" in message:
                message["metadata"] = {"event_type": message["metadata"]["event_type"]}
    return {"messages": messages, "has_more": bool(following), **(_continuing(following) if following else {})}


def _page(slack, method, args, ids):
    start = bisect_left(ids, _cursor(slack, args))
    stop = start + _size(slack, method, args)
    return ids[start:stop], _continuing(ids[stop] if stop < len(ids) else "")


def _size(slack, method, args):
    return slack.faults.page_size(method, min(int(args.get("limit") or 100), 999))


def _cursor(slack, args):
    if args.get("cursor") and slack.faults.strikes(slack.faults.expired_cursors):
        raise Refusal("invalid_cursor")
    return base64.b64decode(args.get("cursor") or "").decode()


def _continuing(position):
    return {"response_metadata": {"next_cursor": base64.b64encode(position.encode()).decode()}}


METHODS = {
    "auth.test": auth_test,
    "conversations.history": conversations_history,
    "conversations.info": conversations_info,
    "conversations.list": conversations_list,
    "conversations.members": conversations_members,
    "conversations.replies": conversations_replies,
    "files.info": files_info,
    "users.conversations": users_conversations,
    "users.info": users_info,
    "users.list": users_list,
}
