"""The sample workspace on the fake Slack, moved in time to end last night, with the bot's listeners in this process."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from slack_bolt import App

from analysis.model import DAY
from bot.digests.due import correct_outdated, post_due
from bot.digests.posting import Poster
from bot.pipeline.run import analyse
from bot.sample import write_sample_export
from bot.sample.transcript import PEOPLE, channel_id, timestamp, user_id
from bot.settings import Settings
from bot.slack.access import Access
from bot.slack.client import impatient_client, patient_client, posting_client
from bot.slack.connection import connected
from bot.slack.listeners import register_requests
from bot.workspace import open_workspace
from storage.deliveries import mark_retracted
from storage.stale import Step
from tests.fake_slack import SIGNING_SECRET
from tests.syncing import sync

SHIFT = int(time.time() // DAY * DAY - datetime(2026, 6, 29, tzinfo=UTC).timestamp())
MAYA, PRIYA, TOMAS, KOFI = map(user_id, ("maya", "priya", "tomas", "kofi"))
GENERAL, ENGINEERING, SUPPORT = map(channel_id, ("general", "engineering", "support"))


def moved(ts):
    seconds, fraction = ts.split(".")
    return f"{int(seconds) + SHIFT}.{fraction}"


def sample_ts(day, clock):
    return moved(timestamp(day, clock))


SAML = sample_ts("2026-06-23", "10:36")  # "never write SAML yourself", outside any thread


def load_sample(slack, folder):
    """Maya is the only admin, and everyone lives in UTC."""
    write_sample_export(folder)
    for day in folder.glob("*/*.json"):
        records = json.loads(day.read_text("utf-8"))
        times = ("ts", "thread_ts", "latest_reply")
        day.write_text(
            json.dumps([record | {key: moved(record[key]) for key in times if key in record} for record in records])
        )
    slack.load_export(folder)
    for person in map(user_id, PEOPLE):
        slack.users[person] |= {"tz": "UTC", "is_admin": person == MAYA, "is_owner": False}


class Office:
    def __init__(self, slack, db):
        self.slack, self.settings = slack, Settings(db=db)

    def configure(self, **settings):
        """For the jobs; the listeners keep the settings that they started with."""
        self.settings = Settings(db=self.settings.db, **settings)

    def workspace(self):
        return open_workspace(self.settings)

    def sync(self):
        sync(self.settings, patient_client(self.settings), threading.Event())

    def catch_up(self):
        self.sync()
        with self.workspace() as workspace:
            analyse(workspace, *Step)

    def ask(self, text="", person=PRIYA, channel=ENGINEERING):
        return self.slack.command(person, channel, text).answer()

    def click(self, shown, control, **options):
        return self.slack.click(shown, control, **options).answer()

    def fill(self, shown, control, **values):
        """Open a form with a button, submit it, and return the answer."""
        form = self.form(shown, control)
        return self.slack.submit(form, values).answer()

    def form(self, shown, control):
        exchange = self.slack.click(shown, control)
        return self.slack.wait(
            lambda: next((s for s in exchange.seen if s.surface == "modal" and "Loading" not in s.text), None)
        )

    def talk(self, channel, people, lines, days_ago):
        """A thread. Returns the ts of each line."""
        start = time.time() - days_ago * DAY
        head = self.slack.post(channel, people[0], lines[0], at=start)
        replies = enumerate(lines[1:], 1)
        return [
            head,
            *(self.slack.reply(channel, head, people[n % len(people)], line, at=start + 60 * n) for n, line in replies),
        ]

    def post_due(self, now):
        with self.poster() as poster:
            post_due(poster, now, lambda *_: True)

    def correct_posts(self):
        with self.poster() as poster:
            mark_retracted(poster.access.workspace.db)
            correct_outdated(poster, time.time())

    def posted(self, purpose, channel=None):
        return [
            post
            for post in self.slack.posts(channel)
            if post.payload["metadata"]["event_payload"]["purpose"] == purpose
        ]

    @contextmanager
    def poster(self):
        with self.workspace() as workspace:
            yield Poster(Access(workspace, impatient_client(self.settings)), posting_client(self.settings))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def empty_office(slack, tmp_path):
    """It hears requests but no events, so the store changes only when a test syncs."""
    office = Office(slack, tmp_path / "topicbot.db")
    over_http = office.settings.model_copy(update={"slack_app_token": None, "http_port": free_port()})
    slack.delivery.url = f"http://127.0.0.1:{over_http.http_port}/slack/events"
    slack.subscriptions = {"app_mention", "app_home_opened"}
    app = App(client=patient_client(office.settings), signing_secret=SIGNING_SECRET)
    with ThreadPoolExecutor(2) as workers:
        register_requests(app, office.settings, workers)
        with connected(app, over_http, lambda: None):
            yield office


@pytest.fixture
def office(empty_office, tmp_path):
    load_sample(empty_office.slack, tmp_path / "sample")
    empty_office.catch_up()
    return empty_office
