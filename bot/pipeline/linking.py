"""Places changed messages into discussions."""

from bot.periods import ALL_TIME
from bot.workspace import Workspace
from storage.discussions import changed_channels, save_placements
from storage.messages import messages_between

SILENCE_SECONDS = 1800


def link_changes(workspace: Workspace) -> None:
    for channel, seen in changed_channels(workspace.db).items():
        posts = workspace.posts(messages_between(workspace.db, channel, ALL_TIME))
        parents = {post.thread for post in posts}
        roots, root, last = {}, "", 0.0
        for post in posts:
            if post.thread or post.ts in parents:
                roots[post] = post.thread or post.ts
            elif post.is_talk:
                root = root if post.time - last < SILENCE_SECONDS else post.ts
                roots[post], last = root, post.time
        save_placements(workspace.db, channel, roots, seen)
