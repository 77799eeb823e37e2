"""Small chats for the tests of quotes, search and unanswered questions."""

from analysis.model import Channel, Message
from bot.markup import to_post
from bot.pipeline.indexing import index_discussions
from bot.pipeline.linking import link_changes
from storage.channels import Standing, save_channel
from storage.discussions import Placement, replace_placements
from storage.messages import save_messages

START = 1_700_000_000
HOUR = 3600


def said(line, at, channel="C1", thread=None):
    """A message from a line such as "ana: hello". The author "bot" is one."""
    author, _, text = line.partition(": ")
    kind = "bot" if author == "bot" else "person"
    return Message(channel, f"{START + at:.6f}", author, text, thread and thread.ts, kind)


def thread(*lines, at=0, channel="C1"):
    parent = said(lines[0], at, channel)
    return [parent, *(said(line, at + 60 * n, channel, parent) for n, line in enumerate(lines[1:], 1))]


def talk(*lines, at=0):
    return [to_post(message, {"ana": "ana", "ben": "ben", "cy": "cy"}) for message in thread(*lines, at=at)]


def store(workspace, messages):
    for id in {message.channel for message in messages}:
        save_channel(workspace.db, Channel(id, id.lower()), Standing.MEMBER)
    save_messages(workspace.db, messages)


def analyse(workspace):
    link_changes(workspace)
    index_discussions(workspace)


def place(workspace, messages):
    """Store messages with each thread, and each other message, as a discussion, whatever the linker would say."""
    store(workspace, messages)
    placements = {}
    for message in messages:
        root = message.thread or message.ts
        placements[message.ts] = Placement(root, root, root, root, message.author)
    replace_placements(workspace.db, messages[0].channel, {}, placements)


def store_openers(workspace, openers, channel="C1", at=0):
    """One indexed discussion for each opener, a day apart."""
    place(workspace, [said(f"ana: {text}", at + 24 * HOUR * n, channel) for n, text in enumerate(openers)])
    index_discussions(workspace)


def first_words(workspace, activities):
    talks = workspace.talks(row.discussion for row in activities)
    return [talks[row.discussion][0].text for row in activities]
