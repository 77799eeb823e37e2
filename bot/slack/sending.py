"""Answers that are posted or sent, and not only shown."""

from uuid import uuid4

from analysis.errors import InputError
from analysis.model import Period
from analysis.schedule import Delivery, Purpose
from bot.audience import Audience
from bot.digests.posting import Poster
from bot.render.blocks import Reply, notice
from bot.slack.client import posting_client
from bot.slack.request import Request, State
from storage.deliveries import POSTED, QUIET


def share(request: Request, state: State) -> Reply:
    """Posts the topics as everyone in the channel may see them, which can be less than the asker saw."""
    request.require_full_member("share answers")
    if request.channel not in request.reader.joined:
        raise InputError("You can share topics only to a channel that you are in.")
    only = tuple(state["only"]) if state.get("only") else None
    reader, period = request.reader, Period(*state["period"])
    delivery = Delivery(Purpose.SHARE, str(request.channel), uuid4().hex, period, reader.zone, only, reader.id)
    outcome = Poster(request.access, posting_client(request.workspace.settings)).deliver(
        delivery, request.now.timestamp()
    )
    if outcome == QUIET:
        raise InputError("Nothing was shared: these topics come from channels that not everyone here can read.")
    if outcome != POSTED:
        raise InputError(f"I cannot post in this channel ({outcome}). If I am not in it, invite me first.")
    return notice("✓ Shared. It holds only what everyone in this channel may read, which can be less than you saw.")


def send_map(request: Request, state: State) -> Reply:
    from bot.map import map_html

    request.require_full_member("get the map")
    reader, period = request.reader, Period(*state["period"])
    audience = Audience(reader.audience.channels.intersection(state.get("only") or reader.audience.channels), reader.id)
    html = map_html(request.workspace, audience, period, openers_only=True)
    client = posting_client(request.workspace.settings)
    client.files_upload_v2(
        channel=client.conversations_open(users=reader.id)["channel"]["id"],
        content=html,
        filename="topic-map.html",
        title=f"Topic map: {period.name}",
        initial_comment="Download it and open it in a browser. It holds only opening sentences and links.",
    )
    return notice("✓ I sent you the map in a direct message.")
