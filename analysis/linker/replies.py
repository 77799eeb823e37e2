"""The first stage's question: which earlier message does this one answer? It sees only the past."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.linker.network import Features, Flags, Floats, Indices, pack, squash
from analysis.linker.pairs import CALLED, FULL_LIKENESS, NAMED, WINDOW, Pairs
from analysis.linker.reading import Reading

CANDIDATES = 24
COLUMNS = np.arange(WINDOW)
NEARNESS = np.rint(64 * np.exp(-COLUMNS / 12)).astype(np.float32)
_LATENESS = np.rint(24 * np.log2(COLUMNS + 1)).astype(np.float32)


@dataclass(frozen=True)
class Candidates:
    """What some messages may follow. The first candidate of each is itself, which stands for a new discussion."""

    messages: Indices
    allowed: Flags
    features: Features


def reply_candidates(reading: Reading, pairs: Pairs, messages: Indices) -> Candidates:
    window = _Window(reading, pairs, messages)
    columns = window.shortlist()
    earlier = np.column_stack([messages, window.pick(window.earlier, columns)])
    allowed = np.column_stack([np.ones(len(messages), dtype=bool), window.pick(window.exists, columns)])
    relations = pack([1, *window.pair_features(columns), *window.author_features(columns)], columns.shape)
    own = np.concatenate([pack(window.own_features(), messages.shape), reading.traits[messages]], axis=1)
    parts = np.cumsum([relations.shape[2], reading.traits.shape[1], own.shape[1]])
    features = np.zeros((*earlier.shape, parts[2]), dtype=np.int8)
    features[:, 1:, : parts[0]] = relations
    features[:, 1:, parts[0] : parts[1]] = reading.traits[earlier[:, 1:]]
    features[:, :, parts[1] :] = own[:, None]
    return Candidates(earlier, allowed, features)


def pool(members: Flags, values: list[ArrayLike]) -> Floats:
    """Sum each of `values` (a message by its window) over each candidate's `members` of the window."""
    stacked = np.empty((len(members), len(values), members.shape[2]), dtype=np.float32)
    for index, value in enumerate(values):
        stacked[:, index] = value
    return np.ascontiguousarray((stacked @ members.astype(np.float32).swapaxes(1, 2)).swapaxes(0, 1))


class _Window:
    """The messages before each of some messages, nearest first."""

    def __init__(self, reading: Reading, pairs: Pairs, messages: Indices) -> None:
        rows = messages - pairs.first
        self.reading, self.messages = reading, messages
        self.starts = np.arange(len(messages))[:, None] * WINDOW
        self.earlier, self.exists, self.seconds = pairs.earlier[rows], pairs.exists[rows], pairs.seconds[rows]
        self.mine, self.calls, self.called = pairs.same_author[rows], pairs.calls[rows], pairs.called[rows]
        self.likeness, self.overlap = pairs.likeness[rows], pairs.overlap[rows]
        self.authors = np.where(self.exists, reading.authors[self.earlier], -1).astype(np.int32)
        self.is_addressed = reading.is_addressed[self.earlier] & self.exists
        self.is_latest = (_next_by_author(reading.authors)[self.earlier] >= messages[:, None]) & self.exists
        self.silence = np.diff(self.seconds, axis=1, prepend=np.float32(0))  # after each earlier message
        self.usual_likeness = self.likeness.sum(axis=1, keepdims=True) / np.maximum(self.exists.sum(axis=1), 1)[:, None]

    def pick(self, values: np.ndarray, columns: Indices) -> np.ndarray:
        return values.take(self.starts + columns)

    def shortlist(self) -> Indices:
        """The columns worth scoring: the nearest, and those further back that something points to."""
        is_own_latest = self.mine & (np.cumsum(self.mine, axis=1) <= 2)
        pointers = (self.calls + self.called) * 12 + np.minimum(self.overlap, 160) // 4 + self.likeness * 2
        promise = pointers + 80 * is_own_latest + self.is_latest * (16 + 12 * self.calls) - _LATENESS
        promise[:, :4] += 1000
        # The column breaks ties, and can be read back from the sorted key.
        keys = np.where(self.exists, -promise, 10_000).astype(np.int32) * WINDOW + COLUMNS.astype(np.int32)
        return (np.sort(keys, axis=1)[:, :CANDIDATES] % WINDOW).astype(np.intp)

    def pair_features(self, columns: Indices) -> list[ArrayLike]:
        def at(values: np.ndarray, shift: int = 0) -> np.ndarray:
            return self.pick(values, np.clip(columns + shift, 0, WINDOW - 1) if shift else columns)

        likeness, calls, called, seconds = at(self.likeness), at(self.calls), at(self.called), at(self.seconds)
        return [
            columns == 0,
            squash(columns),
            squash(seconds, 10),
            squash(np.minimum(seconds, 600), 20),
            squash(at(np.maximum.accumulate(self.silence, axis=1)), 10),
            squash(at(self.silence), 10),
            squash(at(self.silence, 1), 10),
            at(self.mine),
            at(self.mine, 1),
            at(self.mine, -1) & (columns > 0),
            at(self.authors, 1) == at(self.authors),
            at(self.is_latest),
            squash(at(np.cumsum(self.mine, axis=1))),
            squash(at(np.cumsum(self.is_latest, axis=1))),
            calls / 2,
            calls >= NAMED,
            called / 2,
            called >= NAMED,
            self._shares_addressee(at(self.earlier)),
            likeness * (4 / FULL_LIKENESS),
            (likeness - self.usual_likeness) * (4 / FULL_LIKENESS),
            (likeness - self.likeness.max(axis=1, keepdims=True)) * (4 / FULL_LIKENESS),
            squash(at(self.overlap), 8),
        ]

    def author_features(self, columns: Indices) -> list[ArrayLike]:
        """What each candidate's author did in the window, and how this message's author dealt with them."""
        theirs = self.pick(self.authors, columns)[:, :, None] == self.authors[:, None, :]
        beside_mine = np.zeros(self.mine.shape, dtype=np.float32)
        beside_mine[:, 1:] += self.mine[:, :-1]
        beside_mine[:, :-1] += self.mine[:, 1:]
        calling = self.called >= NAMED
        values = [1, NEARNESS, calling, calling * NEARNESS, beside_mine, beside_mine * NEARNESS, self.overlap]
        sums = pool(theirs, [*values, self.likeness, self.is_latest * COLUMNS, self.is_latest & calling])
        earlier = self.pick(self.earlier, columns)
        return [
            *squash(sums[:7] / np.array([1, 16, 1, 16, 1, 16, 8], dtype=np.float32)[:, None, None]),
            sums[7] / np.maximum(sums[0], 1) * (4 / FULL_LIKENESS),
            squash(sums[8]),
            sums[9],
            *self._was_addressed(earlier),
        ]

    def _shares_addressee(self, earlier: Indices) -> Flags:
        reading, own = self.reading, self.messages[:, None]
        opening, mention = reading.words.edges[:, 0], reading.mentions[:, 0]
        same = np.where(mention[own] >= 0, mention[earlier] == mention[own], opening[earlier] == opening[own])
        shared: Flags = same & reading.is_addressed[own] & reading.is_addressed[earlier]
        return shared

    def _was_addressed(self, earlier: Indices) -> list[Flags]:
        """Whether this message's author addressed each candidate's author, the last two times that they addressed."""
        reading, addressing = self.reading, self.mine & self.is_addressed
        order, found = np.cumsum(addressing, axis=1), []
        for nth in (1, 2):
            message = self.pick(self.earlier, (order >= nth).argmax(axis=1)[:, None])
            by_mention = reading.mentions[message, 0] == reading.authors[earlier]
            by_name = (reading.words.edges[message, 0] == reading.words.name[earlier]) & (
                reading.words.name[earlier] > 0
            )
            found.append((by_mention | by_name) & (order[:, -1:] >= nth))
        return found

    def own_features(self) -> list[ArrayLike]:
        """The message's place in the channel: how busy that is, and what its author has been doing."""
        features: list[ArrayLike] = [squash(self.seconds[:, column], 10) for column in (0, 3, 15, WINDOW - 1)]
        for marked in (self.mine, self.called >= NAMED):
            nearest, is_any = marked.argmax(axis=1), marked.any(axis=1)
            seconds = self.pick(self.seconds, nearest[:, None])[:, 0]
            features += [is_any, squash(nearest), squash(seconds * is_any, 10), squash(marked.sum(axis=1))]
        is_reply = self.reading.is_reply[self.earlier] & self.exists
        seen = np.maximum(self.exists.sum(axis=1), 1)
        return [
            *features,
            self.calls.max(axis=1) / CALLED,
            self.likeness.max(axis=1) * (4 / FULL_LIKENESS),
            self.usual_likeness[:, 0] * (4 / FULL_LIKENESS),
            squash(self.overlap.max(axis=1), 8),
            squash(self.is_latest[:, :12].sum(axis=1)),
            2 * self.is_latest.sum(axis=1) / seen,
            2 * self.is_addressed.sum(axis=1) / seen,
            2 * is_reply.sum(axis=1) / seen,
            is_reply.any(axis=1),
            (is_reply & self.mine).any(axis=1),
            seen / WINDOW,
        ]


def _next_by_author(authors: Indices) -> Indices:
    order = np.argsort(authors, kind="stable")
    following = np.full(len(authors), len(authors))
    is_same = authors[order[1:]] == authors[order[:-1]]
    following[order[:-1][is_same]] = order[1:][is_same]
    return following
