"""The map's data: nested circles, from groups of topics down to discussions with their messages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np

from analysis.maps.clouds import Clouds, weigh_words
from analysis.maps.groups import group_topics
from analysis.maps.packing import Circle, pack, pack_into
from analysis.words import words
from bot.map.leaves import Leaf, read_leaves
from bot.reports.topics import Overview

# The top level fills a frame of this shape, in units of half its height.
FRAME_WIDTH, FRAME_HEIGHT = 2.7, 2.0
# More discussions than this in one circle are specks, so they are split by date. That also keeps packing linear.
MAX_SIBLINGS = 250
# Up to this many discussions without a topic can be read in one circle; more are sorted by channel.
MAX_UNSORTED = 30
CLOUD_WORDS, DISCUSSION_CLOUD_WORDS, TITLE_WORDS = 24, 10, 3

Json = dict[str, Any]


@dataclass
class Branch:
    kind: str  # group, topic, aside (what is in no topic) or part (a channel or some days of its parent)
    title: str
    leaves: list[int]  # every discussion below, by its place in the list of leaves
    branches: list["Branch"] = field(default_factory=list)


def map_data(overview: Overview, *, openers_only: bool) -> Json:
    leaves = read_leaves(overview, openers_only=openers_only)
    tree = _Tree(overview, leaves, weigh_words(leaf.document for leaf in leaves), openers_only)
    return {
        "period": overview.period.name,
        "zone": str(overview.workspace.settings.timezone),
        "openersOnly": openers_only,
        "frame": [FRAME_WIDTH, FRAME_HEIGHT],
        "children": tree.top_level(),
    }


@dataclass(frozen=True)
class _Tree:
    overview: Overview
    leaves: list[Leaf]
    clouds: Clouds
    openers_only: bool

    def top_level(self) -> list[Json]:
        groups, asides = self._groups(self._topics()), list(self._asides())
        sizes = [self._size(group.leaves) for group in groups]
        # What was set aside must be within reach, but never the first thing that one sees.
        cap = float(np.median(sizes)) if sizes else np.inf
        sizes += [min(self._size(aside.leaves), cap) for aside in asides]
        return _placed([self._node(branch) for branch in groups + asides], pack_into(sizes, FRAME_WIDTH, FRAME_HEIGHT))

    def _topics(self) -> list[Branch]:
        members: dict[int | None, list[int]] = defaultdict(list)
        for index, leaf in enumerate(self.leaves):
            members[leaf.activity.topic].append(index)
        ids = [topic.id for topic in self.overview.topics if topic.id in members]
        labels = self.overview.labels(ids)
        return [Branch("topic", self._title(id, labels[id].title, members[id]), members[id]) for id in ids]

    def _title(self, topic: int, title: str, leaves: list[int]) -> str:
        """A worked-out title is a phrase from some message, so a map of openers keeps it only if they hold it."""
        if not self.openers_only or topic in self.overview.overlay.names:
            return title
        opened_with = {word for index in leaves for prose in self.leaves[index].document.prose for word in words(prose)}
        return title if opened_with.issuperset(words(title)) else self._top_words(leaves)

    def _groups(self, topics: list[Branch]) -> list[Branch]:
        groups = []
        for rows in group_topics(np.array([self.clouds.mean_vector(topic.leaves) for topic in topics])):
            members = [topics[row] for row in rows]
            leaves = [index for topic in members for index in topic.leaves]
            groups.append(Branch("group", self._top_words(leaves), leaves, members) if rows[1:] else members[0])
        return groups

    def _asides(self) -> Iterator[Branch]:
        for title, is_chatter in (("Other discussions", False), ("Small talk", True)):
            channels = defaultdict(list)
            for index, leaf in enumerate(self.leaves):
                if leaf.activity.topic is None and leaf.activity.is_chatter == is_chatter:
                    channels[leaf.data["channel"]].append(index)
            leaves = [index for indexes in channels.values() for index in indexes]
            parts = [Branch("part", f"#{name}", indexes) for name, indexes in channels.items()]
            if leaves:
                yield Branch("aside", title, leaves, parts if parts[1:] and len(leaves) > MAX_UNSORTED else [])

    def _node(self, branch: Branch) -> Json:
        if branches := branch.branches or self._by_date(branch.leaves):
            children, sizes = [self._node(each) for each in branches], [self._size(each.leaves) for each in branches]
        else:
            children, sizes = list(map(self._discussion, branch.leaves)), [self._size([i]) for i in branch.leaves]
        return {
            "kind": branch.kind,
            "title": branch.title,
            "words": self._cloud(branch.leaves, CLOUD_WORDS),
            "children": _placed(children, pack(sizes)),
        }

    def _by_date(self, leaves: list[int]) -> list[Branch]:
        if len(leaves) <= MAX_SIBLINGS:
            return []
        runs = np.array_split(sorted(leaves, key=self._began), -(-len(leaves) // MAX_SIBLINGS))
        return [Branch("part", f"From {self._day(run[0])}", run.tolist()) for run in runs]

    def _discussion(self, index: int) -> Json:
        return {"kind": "discussion", "words": self._cloud([index], DISCUSSION_CLOUD_WORDS), **self.leaves[index].data}

    def _cloud(self, leaves: list[int], size: int) -> list[tuple[str, float]]:
        return [(word, round(weight, 2)) for word, weight in self.clouds.cloud(leaves, size)]

    def _top_words(self, leaves: list[int]) -> str:
        return ", ".join(word for word, _ in self.clouds.cloud(leaves, TITLE_WORDS)) or "Untitled"

    def _size(self, leaves: list[int]) -> float:
        return sum(self.leaves[index].activity.messages for index in leaves)

    def _began(self, index: int) -> float:
        return self.leaves[index].activity.first

    def _day(self, index: int) -> str:
        return str(datetime.fromtimestamp(self._began(index), self.overview.workspace.settings.timezone).date())


def _placed(nodes: list[Json], circles: Sequence[Circle]) -> list[Json]:
    """Give each node its x, y and radius, in units of its parent's radius."""
    return [
        {**node, "at": [round(part, 4) for part in (centre.real, centre.imag, radius)]}
        for node, (centre, radius) in zip(nodes, circles, strict=True)
    ]
