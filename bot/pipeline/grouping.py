"""Places changed discussions into topics. Public channels go first, and never see a private one."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count

from analysis.topics.model import CHATTER
from analysis.topics.regrouping import NEIGHBOURHOOD, Grouping
from analysis.topics.sketching import sketch_talks
from bot.progress import progress
from bot.workspace import Workspace
from storage.channels import all_channels
from storage.database import Database
from storage.topics import (
    members_near,
    next_topic_id,
    save_sketches,
    save_topics,
    unsketched_discussions,
    waiting_discussions,
)

# The text of so many discussions is in memory at a time.
BATCH = 1_000


def group_discussions(workspace: Workspace) -> None:
    """Work off the queue. The topics in service change only at the very end, all at once."""
    db = workspace.db
    grouping = Grouping(workspace.talks, dict.fromkeys(_sketch_queued(workspace), CHATTER))
    waiting = waiting_discussions(db)
    for _ in progress(_regroup_channels(db, grouping, waiting), "Grouping", "discussions", len(waiting)):
        pass
    save_topics(db, grouping.memberships, grouping.verdicts)


def _sketch_queued(workspace: Workspace) -> list[int]:
    """Store a sketch of each queued discussion, and return those that are only chatter."""
    queued, chatter = unsketched_discussions(workspace.db), []
    for start in progress(range(0, len(queued), BATCH), "Reading discussions", "thousand"):
        batch = queued[start : start + BATCH]
        talks = workspace.talks(batch)
        sketches = {id: sketch for id, sketch in zip(talks, sketch_talks(list(talks.values())), strict=True) if sketch}
        save_sketches(workspace.db, sketches)
        chatter += [id for id in batch if id not in sketches]
    return chatter


def _regroup_channels(db: Database, grouping: Grouping, waiting: list[tuple[int, str, float]]) -> Iterator[int]:
    public_channels = {id for id, channel in all_channels(db).items() if not channel.is_private}
    public = partial(members_near, db, public_channels, NEIGHBOURHOOD)
    queues: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for discussion, channel, time in waiting:
        queues["" if channel in public_channels else channel][discussion] = time
    yield from grouping.regroup(queues.pop("", {}), public, count(next_topic_id(db)))
    for channel, queue in sorted(queues.items()):
        own = partial(members_near, db, [channel], NEIGHBOURHOOD)
        yield from grouping.regroup(queue, own, count(next_topic_id(db, channel)), public)
