"""Sends each post exactly once: claim it, post it with a tag, record it; when in doubt, look for the tag."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from analysis.model import DAY
from analysis.schedule import Delivery, Purpose, Receipt
from bot.digests.composing import Composed, compose
from bot.logs import logged_failure
from bot.render.blocks import Reply, image, notice
from bot.slack.access import Access
from bot.slack.client import DEAD_TOKEN, error_code, items
from storage.deliveries import POSTED, QUIET, claim, mark_current, release, renew_claim, settle
from storage.facts import recall

log = logging.getLogger(__name__)

TAG = "topicbot_post"
WITHDRAWN = notice("The messages behind this post have since been removed.")
# After these, as after any HTTP error, the post is in doubt and is looked for. Trying again cannot help with others.
PASSING_ERRORS = DEAD_TOKEN | {
    "fatal_error",
    "internal_error",
    "invalid_cursor",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
    "team_added_to_org",
}
# A digest this late may have gone out already, if the database has since been restored from a backup.
LATE_SECONDS = 60
# Slack refuses a picture that it has not finished processing; after these waits the post goes without it.
PICTURE_WAITS = (0, 0.5, 1, 2, 4)
# Our clock and Slack's can differ, so the search for a doubtful post starts this much early.
CLOCK_SKEW_SECONDS = 2 * DAY


def refusal(error: SlackApiError) -> str | None:
    code = error_code(error)
    return code if error.response.status_code == 200 and code not in PASSING_ERRORS else None


@dataclass(frozen=True)
class Poster:
    access: Access
    once: WebClient  # never resends: the SDK's retry after a dropped connection can double a post

    def deliver(self, delivery: Delivery, now: float) -> str | None:
        """The outcome, or None if it was claimed already. An error that leaves it in doubt is raised."""
        db, began = self.access.workspace.db, time.monotonic()
        if not claim(db, delivery, now):
            return None
        try:
            receipt = self._compose_and_send(delivery, now)
            outcome = POSTED if receipt else QUIET
        except SlackApiError as error:
            outcome, receipt = _refusal_or_raise(error), None
        finally:
            # Doubt is timed from when a call gave up, however long it had waited.
            renew_claim(db, delivery, now + time.monotonic() - began)
        settle(db, delivery, outcome, receipt)
        return outcome

    def resolve_doubt(self, delivery: Delivery, claimed: float) -> None:
        """Record the post if it is there. If not, release it, so that it falls due again."""
        db = self.access.workspace.db
        try:
            receipt = self._look_for(delivery, claimed)
        except SlackApiError as error:
            settle(db, delivery, _refusal_or_raise(error))
            return
        if receipt:
            settle(db, delivery, POSTED, receipt)
        else:
            release(db, delivery)

    def correct(self, delivery: Delivery, receipt: Receipt, now: float) -> None:
        """Rewrite a post from what is stored now, so that text taken back leaves it too."""
        db = self.access.workspace.db
        try:
            composed = compose(self.access, delivery, now)
            if composed.fingerprint != receipt.fingerprint:
                self._remove_picture(receipt)
                send = partial(self.access.client.chat_update, channel=receipt.channel, ts=receipt.ts)
                rewritten = self._send(send, composed.reply or WITHDRAWN, composed)
                settle(db, delivery, POSTED, replace(rewritten, rewritten=time.time()))
        except SlackApiError as error:
            log.warning("A post in %s could not be corrected: %s", receipt.channel, _refusal_or_raise(error))
        mark_current(db, delivery)

    def _compose_and_send(self, delivery: Delivery, now: float) -> Receipt | None:
        composed, due = compose(self.access, delivery, now), delivery.period.end
        if composed.reply is None or composed.is_quiet:
            return None
        is_late = delivery.purpose not in (Purpose.GREETING, Purpose.SHARE) and now - due > LATE_SECONDS
        if is_late and (receipt := self._look_for(delivery, due)):
            return receipt
        return self._send(partial(self._post, self._conversation(delivery), _tag(delivery)), composed.reply, composed)

    def _post(self, channel: str, tag: dict[str, Any], **message: Any) -> SlackResponse:
        return self.once.chat_postMessage(
            channel=channel, metadata=tag, unfurl_links=False, unfurl_media=False, **message
        )

    def _send(self, send: Callable[..., SlackResponse], reply: Reply, composed: Composed) -> Receipt:
        def sent(blocks: list[Any]) -> Receipt:
            response = send(text=reply.text, blocks=blocks)
            return Receipt(response["channel"], response["ts"], composed.earliest, composed.fingerprint)

        picture = self._upload_picture(composed)
        try:
            if picture and self._is_processed(picture):
                shown = image(picture, "This week's topics as circles, sized by their discussions")
                return replace(sent([*reply.blocks[:2], shown, *reply.blocks[2:]]), picture=picture)
        except SlackApiError as error:
            if refusal(error) not in ("invalid_blocks", "missing_scope"):
                raise
        return replace(sent(reply.blocks), picture=picture)

    def _upload_picture(self, composed: Composed) -> str | None:
        if composed.circles:
            with logged_failure("Adding the picture of the week"):
                from bot.map.picture import week_picture

                content = week_picture(composed.circles)
                return str(self.access.client.files_upload_v2(content=content, filename="topics.png")["files"][0]["id"])
        return None

    def _is_processed(self, picture: str) -> bool:
        for wait in PICTURE_WAITS:
            time.sleep(wait)
            if self.access.client.files_info(file=picture)["file"].get("mimetype"):
                return True
        return False

    def _remove_picture(self, receipt: Receipt) -> None:
        try:
            if receipt.picture:
                self.access.client.files_delete(file=receipt.picture)
        except SlackApiError as error:
            if error_code(error) not in ("file_deleted", "file_not_found"):
                raise

    def _conversation(self, delivery: Delivery) -> str:
        if delivery.purpose != Purpose.PERSONAL:
            return delivery.target
        return str(self.access.client.conversations_open(users=delivery.target)["channel"]["id"])

    def _look_for(self, delivery: Delivery, claimed: float) -> Receipt | None:
        channel, own_bot = self._conversation(delivery), recall(self.access.workspace.db, "bot_id")
        oldest = f"{claimed - CLOCK_SKEW_SECONDS:.6f}"
        history = self.access.client.conversations_history
        for message in items(history, "messages", channel=channel, oldest=oldest, include_all_metadata=True):
            if message.get("metadata") == _tag(delivery) and message.get("bot_id") == own_bot:
                pictures = [
                    block["slack_file"].get("id") for block in message.get("blocks", ()) if "slack_file" in block
                ]
                return Receipt(channel, message["ts"], picture=next(iter(pictures), None))
        return None


def _tag(delivery: Delivery) -> dict[str, Any]:
    # Any app in the workspace can read this, so it says only which post it is.
    return {"event_type": TAG, "event_payload": {"purpose": delivery.purpose.value, "slot": delivery.slot}}


def _refusal_or_raise(error: SlackApiError) -> str:
    code = refusal(error)
    if code is None:
        raise error
    return code
