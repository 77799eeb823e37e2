"""Places changed discussions into topics."""

from analysis.topics.finding import find_topics
from bot.workspace import Workspace
from storage.stale import Step, stale_discussions
from storage.topics import next_topic_id, save_topics


def group_discussions(workspace: Workspace) -> None:
    waiting = stale_discussions(workspace.db, Step.TOPICS)
    for start in range(0, len(waiting), 2000):
        talks = workspace.talks(waiting[start : start + 2000])
        first = next_topic_id(workspace.db)
        found = [one._replace(topic=one.topic and one.topic + first) for one in find_topics(list(talks.values()))]
        save_topics(workspace.db, dict(zip(talks, found, strict=True)), {})
