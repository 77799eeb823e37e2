"""The second stage's question: which drafted discussion is this message in? It also sees what came next."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from analysis.linker.draft import CHOICES, Draft
from analysis.linker.network import CERTAIN, Flags, Floats, Indices, pack, squash
from analysis.linker.pairs import FULL_LIKENESS, NAMED, WINDOW, Pairs
from analysis.linker.reading import Reading
from analysis.linker.replies import COLUMNS, NEARNESS, Candidates, pool

AHEAD = 24
# How many of a message's followers get a say in where it belongs.
FOLLOWERS = 8
_STEPS = np.arange(1, AHEAD + 1)
_LIKENESS = np.float32(4 / FULL_LIKENESS)


class Surroundings:
    """A draft, arranged for looking at the discussions around any of its messages."""

    def __init__(self, reading: Reading, pairs: Pairs, draft: Draft) -> None:
        self.reading, self.pairs, self.draft = reading, pairs, draft
        ties = [draft.chances, pairs.same_author, pairs.calls >= NAMED, pairs.called >= NAMED]
        ties += [pairs.likeness, np.minimum(pairs.overlap, 1000)]
        # The last row and the extra columns stay zero: for no follower, and for what lies beyond a follower's window.
        self.ties = np.zeros((len(pairs.earlier) + 1, len(ties), WINDOW + AHEAD), dtype=np.int16)
        for index, tie in enumerate(ties):
            self.ties[:-1, index, :WINDOW] = tie

    def candidates(self, messages: Indices, horizons: Indices | int = AHEAD) -> Candidates:
        """For each of the likeliest discussions, the message in it to follow. `horizons` hides later messages."""
        draft, scored = self.draft, np.searchsorted(self.draft.scored, messages)
        later = messages[:, None] + _STEPS
        is_seen = (later < len(self.reading.times)) & (np.reshape(horizons, (-1, 1)) >= _STEPS)
        later = np.where(is_seen, later, messages[:, None])
        past, future = self._discussions(messages, later, is_seen)
        places, allowed = self._shortlist(messages, scored, past)
        targets = np.take_along_axis(draft.candidates[scored], places, axis=1)
        labels = np.take_along_axis(past, np.maximum(messages[:, None] - targets - 1, 0), axis=1)
        labels[:, 0] = messages
        members, joiners = labels[:, :, None] == past[:, None], labels[:, :, None] == future[:, None]
        columns = [
            *self._past_features(messages, members),
            *self._end_features(messages, members),
            *self._own_part_features(messages, members),
            *self._follower_features(messages, members, joiners[:, 0]),
            *self._future_features(messages, later, is_seen, joiners),
        ]
        earlier = self._rows(self.pairs.earlier, messages)
        ends = [self.reading.traits[np.take_along_axis(earlier, column, axis=1)] for column in _ends(members)]
        pair = draft.features[scored[:, None], places]
        return Candidates(targets, allowed, np.concatenate([pack(columns, targets.shape), *ends, pair], axis=2))

    def _rows(self, values: np.ndarray, messages: Indices) -> np.ndarray:
        return values[messages - self.pairs.first]

    def _discussions(self, messages: Indices, later: Indices, is_seen: Flags) -> tuple[Indices, Indices]:
        """A label for the drafted discussion of each message before and after these, with their own links cut.

        Links are followed only to the window's edge, so that no label depends on anything further back.
        """
        edge = messages[:, None] - WINDOW
        earlier = self._rows(self.pairs.earlier, messages)
        parents = self._rows(self.draft.parents, np.column_stack([earlier[:, ::-1], messages, later]))
        parents[:, WINDOW] = messages
        places = np.arange(parents.size).reshape(parents.shape)
        tops = np.where(parents >= edge, parents - edge + places[:, :1], places)
        for _ in range((WINDOW + AHEAD).bit_length()):
            tops = tops.take(tops)
        labels = parents.take(tops)
        exists = self._rows(self.pairs.exists, messages)
        return np.where(exists, labels[:, WINDOW - 1 :: -1], -1), np.where(is_seen, labels[:, WINDOW + 1 :], -1)

    def _shortlist(self, messages: Indices, scored: Indices, past: Indices) -> tuple[Indices, Flags]:
        """Places among the first stage's candidates: the message itself, then the best one of each discussion."""
        allowed = self.draft.allowed[scored, 1:]
        columns = np.maximum(messages[:, None] - self.draft.candidates[scored, 1:] - 1, 0)
        chances = np.take_along_axis(self._rows(self.draft.chances, messages), columns, axis=1) * allowed
        order = np.argsort(-chances, axis=1, kind="stable")
        labels = np.take_along_axis(np.where(allowed, np.take_along_axis(past, columns, axis=1), -1), order, axis=1)
        together = labels[:, :, None] == labels[:, None]
        totals = (together @ np.take_along_axis(chances, order, axis=1)[:, :, None])[:, :, 0]
        totals[(together.argmax(axis=2) != np.arange(order.shape[1])) | (labels < 0)] = -1
        best = np.argsort(-totals, axis=1, kind="stable")[:, :CHOICES]
        places = np.pad(np.take_along_axis(order, best, axis=1) + 1, ((0, 0), (1, 0)))
        return places, np.pad(np.take_along_axis(totals, best, axis=1) >= 0, ((0, 0), (1, 0)), constant_values=True)

    def _past_features(self, messages: Indices, members: Flags) -> list[ArrayLike]:
        """What each discussion has held so far, and how that relates to the message."""
        reading, pairs = self.reading, self.pairs
        earlier, mine = self._rows(pairs.earlier, messages), self._rows(pairs.same_author, messages)
        chances, likeness = self._rows(self.draft.chances, messages), self._rows(pairs.likeness, messages)
        overlap, called = self._rows(pairs.overlap, messages), self._rows(pairs.called, messages) >= NAMED
        calls, seconds = self._rows(pairs.calls, messages) >= NAMED, self._rows(pairs.seconds, messages)
        is_turn = reading.authors[earlier] != reading.authors[self._rows(self.draft.parents, earlier)]
        counted: list[ArrayLike] = [
            1,
            mine,
            calls,
            called,
            is_turn,
            reading.is_reply[earlier],
            reading.is_question[earlier],
        ]
        counted += [seconds < 300, seconds < 3600, seconds < 86_400, mine & (np.cumsum(mine, axis=1) == 1)]
        weighed = [NEARNESS, mine * NEARNESS, calls * NEARNESS, called * NEARNESS, overlap]
        sums = pool(members, [*counted, *weighed, likeness, chances])
        total = sums[-1]
        total[:, 0] = self._rows(self.draft.starting, messages)
        size, mean = np.maximum(sums[0], 1), sums[-2] / np.maximum(sums[0], 1)
        closest = (members * likeness[:, None]).max(axis=2)
        return [
            *squash(sums[: len(counted)]),
            *squash(sums[len(counted) : -2], 16),
            sums[1] / size,
            mean * _LIKENESS,
            (mean - mean[:, 1:2]) * _LIKENESS,
            _lead(mean, sums[0] > 0) * (2 * _LIKENESS),
            closest * _LIKENESS,
            _lead(closest, sums[0] > 0) * (2 * _LIKENESS),
            squash(sums[-3] / size, 2),
            _lead(squash(sums[-3] / np.sqrt(size), 4), sums[0] > 0),
            *_chance_features(total),
            *_chance_features(total[:, :1]),
            total.max(axis=1, keepdims=True) / CERTAIN,
        ]

    def _end_features(self, messages: Indices, members: Flags) -> list[ArrayLike]:
        """How the message relates to each discussion's latest message, and to its first one in the window."""
        pairs, rows = self.pairs, (messages - self.pairs.first)[:, None]
        features: list[np.ndarray] = []
        for column in _ends(members):
            end = pairs.earlier[rows, column]
            features += [squash(column), squash(pairs.seconds[rows, column], 10), pairs.same_author[rows, column]]
            features += [pairs.calls[rows, column] / 2, pairs.called[rows, column] / 2, self.reading.is_question[end]]
            features += [pairs.likeness[rows, column] * _LIKENESS, squash(pairs.overlap[rows, column], 8)]
            features += [self._rows(self.draft.starting, end) / CERTAIN, squash(self.reading.words.counts[end])]
        is_old = np.arange(members.shape[1]) > 0
        return [feature * is_old for feature in features]

    def _own_part_features(self, messages: Indices, members: Flags) -> list[ArrayLike]:
        """When the message's author last spoke in each discussion, and what others have said there since."""
        pairs, rows = self.pairs, (messages - self.pairs.first)[:, None]
        own = members & self._rows(pairs.same_author, messages)[:, None]
        column, has_spoken = own.argmax(axis=2), own.any(axis=2)
        since = members & (column[:, :, None] > COLUMNS)
        is_question = self.reading.is_question[self._rows(pairs.earlier, messages)]
        return [
            squash(pairs.seconds[rows, column], 10) * has_spoken,
            self.reading.is_question[pairs.earlier[rows, column]] & has_spoken,
            *squash(pool(since, [1, self._rows(pairs.called, messages), is_question])),
        ]

    def _follower_features(self, messages: Indices, members: Flags, follows: Flags) -> list[ArrayLike]:
        """How the messages that follow this one relate to each discussion: they often show where it belongs."""
        steps = np.argsort(~follows, axis=1, kind="stable")[:, :FOLLOWERS]
        is_real = np.take_along_axis(follows, steps, axis=1)
        rows = np.where(is_real, (messages - self.pairs.first)[:, None] + steps + 1, -1)
        ties = sliding_window_view(self.ties, WINDOW, axis=2)[rows, :, steps + 1].sum(axis=1, dtype=np.int16)
        chances, same, calls, called, likeness, overlap, size = pool(members, [*ties.swapaxes(0, 1), 1])
        count = np.maximum(is_real.sum(axis=1, keepdims=True), 1).astype(np.float32)
        mean = likeness / (count * np.maximum(size, 1))
        return [
            squash(chances, 32),
            2 * chances / (count * CERTAIN),
            *squash([same, calls, called, overlap / 8]),
            2 * same / (count * np.maximum(size, 1)),
            squash(overlap / (count * np.maximum(size, 1)), 2),
            mean * _LIKENESS,
            (mean - mean[:, 1:].max(axis=1, keepdims=True)) * _LIKENESS,
        ]

    def _future_features(self, messages: Indices, later: Indices, is_seen: Flags, joiners: Flags) -> list[ArrayLike]:
        """How each discussion goes on, and how the message's own followers do, as seen from the message."""
        reading, first = self.reading, self.pairs.first
        chances, same, calls, called, likeness, overlap = np.moveaxis(self.ties[later - first, :, _STEPS - 1], 2, 0)
        seconds = (reading.times[later] - reading.times[messages, None]).astype(np.float32)
        is_next_own = (same > 0) & (np.cumsum(same, axis=1) == 1)
        in_thread = reading.threads[later] == reading.threads[messages, None]
        counted = [1, same, is_next_own, calls, called, in_thread, seconds < 300, seconds < 3600, _STEPS == 1]
        sums = pool(joiners, [*counted, NEARNESS[:AHEAD], overlap, chances, likeness])
        nearest = np.take_along_axis(seconds, joiners.argmax(axis=2), axis=1) * (sums[0] > 0)
        each = [
            *squash(sums[: len(counted)]),
            *squash(sums[len(counted) : -1], 16),
            sums[-1] / np.maximum(sums[0], 1) * _LIKENESS,
            squash(nearest, 10),
        ]
        seen = [is_seen.mean(axis=1, keepdims=True), is_seen[:, :1], squash(seconds[:, :1], 10)]
        return [*each, *(feature[:, :1] for feature in each), *seen]


def _ends(members: Flags) -> tuple[Indices, Indices]:
    """The columns of each discussion's latest message, and of its first one in the window."""
    return members.argmax(axis=2), WINDOW - 1 - members[:, :, ::-1].argmax(axis=2)


def _lead(values: Floats, is_real: Flags) -> Floats:
    """How far each discussion is ahead of the best of the others."""
    values = values * is_real
    second, best = np.sort(values, axis=1)[:, -2:].T[:, :, None]
    lead: Floats = values - np.where(values == best, second, best)
    return lead


def _chance_features(chances: Floats) -> list[ArrayLike]:
    return [2 * chances / CERTAIN, np.log((chances + 1) / (np.maximum(CERTAIN - chances, 0) + 1)) / 2]
