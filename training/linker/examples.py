"""Turns scenes into what each stage learns from, with the features that the linker computes in use."""

from collections.abc import Iterator

import numpy as np

from analysis.linker.choices import AHEAD, Surroundings
from analysis.linker.draft import chunks, make_draft
from analysis.linker.lexicon import Lexicon
from analysis.linker.network import Indices, Network
from analysis.linker.pairs import relate
from analysis.linker.reading import Reading, numbered, read
from analysis.linker.replies import Candidates, reply_candidates
from training.linker.fitting import Examples
from training.linker.scenes import Scene
from training.linker.words import without_words

# The share of examples that see little or nothing of what came next, like a message that has just arrived.
FRESH_SHARE = 0.15


class Lesson:
    """One scene, read."""

    def __init__(self, scene: Scene, lexicon: Lexicon) -> None:
        self.reading: Reading = read(scene.talk, without_words(lexicon) if scene.is_foreign else lexicon)
        self.is_labelled = np.array([post.ts in scene.labels for post in scene.talk])
        self.labels = numbered([scene.labels.get(post.ts) or f"alone {post.ts}" for post in scene.talk])
        self.taught = np.array(scene.questions(), dtype=np.intp)
        self.is_first = np.zeros(len(scene.talk), dtype=bool)
        self.is_first[np.unique(self.labels, return_index=True)[1]] = True
        self.takes_part = np.zeros((self.labels.max() + 1, self.reading.authors.max() + 1), dtype=bool)
        self.takes_part[self.labels, self.reading.authors] = True

    def reply_examples(self) -> Iterator[Examples]:
        pairs = relate(self.reading, 0)
        for messages in chunks(self.taught):
            yield self._marked(reply_candidates(self.reading, pairs, messages), messages)

    def choice_examples(self, network: Network, chance: np.random.Generator) -> Iterator[Examples]:
        pairs = relate(self.reading, 0)
        surroundings = Surroundings(self.reading, pairs, make_draft(self.reading, pairs, network))
        for messages in chunks(self.taught):
            short = (AHEAD * chance.random(len(messages)) ** 3).astype(np.intp)
            horizons = np.where(chance.random(len(messages)) < FRESH_SHARE, short, AHEAD)
            yield self._marked(surroundings.candidates(messages, horizons), messages)

    def _marked(self, candidates: Candidates, messages: Indices) -> Examples:
        label, earlier = self.labels[messages, None], candidates.messages
        right = (self.labels[earlier] == label) & candidates.allowed
        # When nothing right is on offer, a new discussion does less harm than a wrong one.
        right[:, 0] = self.is_first[messages] | ~right[:, 1:].any(axis=1)
        # An unlabelled message by someone in the discussion may well be part of it, so it is neither right nor wrong.
        is_unsure = ~self.is_labelled[earlier] & self.takes_part[label, self.reading.authors[earlier]]
        # A thread often hangs on the answer to such a message, so its parent may follow one as well as start afresh.
        right |= is_unsure & candidates.allowed & self.is_first[messages, None]
        return Examples(candidates.features, candidates.allowed & (right | ~is_unsure), right)
