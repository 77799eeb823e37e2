"""Keeps people's display names in step with Slack. Messages matter more, so a refusal here stops nothing."""

import logging
from collections.abc import Iterable

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.ingest.payloads import to_person
from bot.slack.client import error_code, items
from storage.database import Database, transaction
from storage.people import display_names, save_people

log = logging.getLogger(__name__)


class Directory:
    def __init__(self, db: Database, client: WebClient) -> None:
        self._db, self._client = db, client
        self._known = set(display_names(db))

    def refresh(self) -> None:
        try:
            people = [to_person(user["id"], user) for user in items(self._client.users_list, "members")]
        except SlackApiError as error:
            log.warning("Could not list people: %s", error_code(error))
            return
        with transaction(self._db):
            stored = display_names(self._db)
            save_people(self._db, (person for person in people if person.name != stored.get(person.id)), current=True)
        self._known = stored.keys() | {person.id for person in people}

    def meet(self, authors: Iterable[str]) -> None:
        """Look up those whom the list leaves out, such as people of other organisations."""
        for id in sorted(set(authors) - self._known):
            self._known.add(id)
            try:
                save_people(self._db, [to_person(id, self._client.users_info(user=id)["user"])], current=True)
            except SlackApiError as error:
                log.debug("Could not look up %s: %s", id, error_code(error))
