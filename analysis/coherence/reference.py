"""Counts how often topics' words occur together in a reference text."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Tokeniser = Callable[[str], Sequence[Hashable]]

# The text is read this many tokens at a time, and only the places of the topics' words are kept.
BATCH_TOKENS = 250_000


class Counts(NamedTuple):
    """`joint[i, j]` of the `total` windows hold both words, so the diagonal counts each word alone."""

    joint: Floats
    total: int


@dataclass(frozen=True)
class Reference:
    """Where some words occur in a text whose documents are laid end to end."""

    places: Mapping[str, Integers]  # ascending token offsets
    starts: Integers  # each document's first offset; documents without tokens are left out
    lengths: Integers

    def blocks(self, size: int) -> int:
        return int((-(-self.lengths // size)).sum())

    def in_documents(self, topics: Iterable[Sequence[str]]) -> Iterator[Counts]:
        return self.in_blocks(topics, int(self.lengths.max(initial=1)))

    def in_blocks(self, topics: Iterable[Sequence[str]], size: int) -> Iterator[Counts]:
        """Cut each document into blocks of `size` tokens, the last of them shorter."""
        firsts = np.r_[0, np.cumsum(-(-self.lengths // size))]

        def span(document: Integers, offset: Integers) -> tuple[Integers, Integers]:
            block = firsts[document] + offset // size
            return block, block + 1

        return (Counts(_overlaps([span(*self._find(word)) for word in topic]), int(firsts[-1])) for topic in topics)

    def in_sliding_windows(self, topics: Iterable[Sequence[str]], size: int) -> Iterator[Counts]:
        """Move a window of `size` tokens along each document. A shorter document is one window."""
        windows = np.maximum(self.lengths - size + 1, 1)
        firsts = np.r_[0, np.cumsum(windows)]

        def span(document: Integers, offset: Integers) -> tuple[Integers, Integers]:
            first = firsts[document]
            return first + np.maximum(offset - size + 1, 0), first + np.minimum(offset + 1, windows[document])

        return (Counts(_overlaps([span(*self._find(word)) for word in topic]), int(firsts[-1])) for topic in topics)

    def _find(self, word: str) -> tuple[Integers, Integers]:
        document = np.searchsorted(self.starts, self.places[word], side="right") - 1
        return document, self.places[word] - self.starts[document]


def index_reference(
    topics: Iterable[Sequence[str]], documents: Iterable[Sequence[Hashable]], tokenise: Tokeniser
) -> Reference:
    """Read `documents` once. `tokenise` must be what split them: a word that it splits is looked for as a phrase."""
    phrases = {word: tokenise(word.replace("_", " ")) for word in set(chain.from_iterable(topics))}
    numbers = {token: number for number, token in enumerate(set(chain.from_iterable(phrases.values())))}
    found: defaultdict[int, list[Integers]] = defaultdict(list)
    lengths: list[int] = []
    offset = 0
    for batch in _batches(documents, lengths):
        numbered = np.fromiter(map(numbers.get, batch, repeat(-1)), np.int64, len(batch))
        hits = np.flatnonzero(numbered >= 0)
        hits = hits[np.argsort(numbered[hits], kind="stable")]
        present, firsts = np.unique(numbered[hits], return_index=True)
        for number, places in zip(present.tolist(), np.split(hits + offset, firsts)[1:], strict=True):
            found[number].append(places)
        offset += len(batch)
    places_of = {token: np.concatenate([_NOWHERE, *found.pop(number, ())]) for token, number in numbers.items()}
    sizes = np.array(lengths, np.int64)
    located = {word: _in_a_row([places_of[token] for token in tokens]) for word, tokens in phrases.items()}
    return Reference(located, np.cumsum(sizes + 1) - sizes - 1, sizes)


_NOWHERE = np.zeros(0, np.int64)


def _batches(documents: Iterable[Sequence[Hashable]], lengths: list[int]) -> Iterator[list[Hashable]]:
    """Runs of tokens, with a blank after each document so that no phrase spans two. Fills in `lengths`."""
    batch: list[Hashable] = []
    for document in filter(None, documents):
        lengths.append(len(document))
        batch += document
        batch.append(None)
        if len(batch) >= BATCH_TOKENS:
            yield batch
            batch = []
    yield batch


def _in_a_row(tokens: Sequence[Integers]) -> Integers:
    starts = tokens[0] if tokens else _NOWHERE
    for distance, places in enumerate(tokens[1:], 1):
        starts = np.intersect1d(starts, places - distance, assume_unique=True)
    return starts


def _overlaps(spans: Sequence[tuple[Integers, Integers]]) -> Floats:
    """How many windows each pair of words shares, given for each word the ascending ranges of windows that hold it."""
    edges = np.unique(np.concatenate([_NOWHERE, *chain.from_iterable(spans)]))
    # Between two neighbouring edges, every word is in all of the windows or in none.
    inside = np.zeros((len(spans), max(len(edges) - 1, 0)))
    for row, (firsts, afters) in zip(inside, spans, strict=True):
        row[:] = np.searchsorted(firsts, edges[:-1], side="right") > np.searchsorted(afters, edges[:-1], side="right")
    return (inside * np.diff(edges)) @ inside.T
