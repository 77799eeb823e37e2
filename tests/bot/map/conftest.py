import os
import shutil

import pytest

from analysis.model import Channel, Message
from bot.audience import whole_store
from bot.ingest.export import open_export
from bot.ingest.importing import import_export
from bot.map import map_html
from bot.periods import ALL_TIME
from bot.pipeline.run import analyse
from bot.sample import write_sample_export
from storage.channels import save_imported_channels
from storage.database import transaction
from storage.messages import save_messages
from storage.stale import Step

TALK = Channel("C1", "talk")


@pytest.fixture
def sample(workspace, tmp_path):
    """The workspace, holding the sample with its topics."""
    write_sample_export(tmp_path / "export")
    with open_export(tmp_path / "export") as export:
        import_export(workspace, export)
    analyse(workspace, Step.TOPICS)
    return workspace


@pytest.fixture
def add_threads(workspace):
    """Stores each list of texts as a thread, in June 2026."""

    def add(threads, channel=TALK):
        messages = []
        for number, texts in enumerate(threads):
            start = 1_780_300_000 + number * 2_400_000 // len(threads)
            for turn, text in enumerate(texts):
                parent = f"{start}.000000" if turn else None
                messages.append(Message(channel.id, f"{start}.{turn:06}", f"U{(number + turn) % 9}", text, parent))
        with transaction(workspace.db):
            save_imported_channels(workspace.db, [channel])
            save_messages(workspace.db, messages)
        vars(workspace).pop("channels", None)

    return add


@pytest.fixture
def draw(workspace):
    def draw(audience=None, period=ALL_TIME, *, openers_only=False):
        analyse(workspace, Step.TOPICS)
        return map_html(workspace, audience or whole_store(workspace.channels), period, openers_only=openers_only)

    return draw


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a map from a file. Whatever the test does, the page must raise no error and ask for nothing else."""
    file, trouble = tmp_path / "map.html", []
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True, reduced_motion="reduce")
    context.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("console", lambda message: trouble.append(message.text))

    def visit(html):
        file.write_text(html, encoding="utf-8")
        page = context.new_page()
        page.goto(file.as_uri())
        return page

    yield visit
    context.close()
    assert trouble == []
