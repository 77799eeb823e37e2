"""What is kept of a discussion so that it can be found. An entry depends on nothing but its own discussion."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.embedding import Vectors, embed, unit
from analysis.model import Post, Talk
from analysis.words import counted_forms, words

SKETCH = np.dtype([("discussion", "<i8"), ("began", "<f8"), ("length", "<u4"), ("signs", "<u8", 4)])

# A word is stored once, ending in a digit that says how often it occurs. This is the count that each digit stands for.
COUNTS = {"1": 1.0, "2": 2.3, "3": 5.0, "4": 10.0}
# An error's name is near the top of a pasted log; the rest would drown the discussion's own words.
MAX_CODE_CHARACTERS = 1_000
MAX_WORD_CHARACTERS = 40
# The first post and the replies share a discussion's meaning by length, and equally once both are this long.
AMPLE_CHARACTERS = 400

_SEPARATOR = re.compile(r"[^a-z0-9+#._\-\x80-\U0010ffff]|\s")


class Entry(NamedTuple):
    channel: str
    words: str  # between spaces, the most frequent first
    vectors: bytes  # the meaning of the whole, then of the first post, in a byte for each dimension
    sketch: bytes


class Meanings(NamedTuple):
    """A unit row for each discussion."""

    whole: Vectors
    first: Vectors  # of its first post alone


def make_entries(talks: Mapping[int, Talk]) -> dict[int, Entry]:
    """An entry for each discussion in which a person spoke."""
    spoken = {id: talk for id, talk in talks.items() if any(post.is_talk for post in talk)}
    wholes, firsts = meanings(list(spoken.values()))
    packed = np.hstack([_quantised(wholes), _quantised(firsts)])
    entries = {}
    for (id, talk), vectors, signs in zip(spoken.items(), packed, signs_of(wholes), strict=True):
        counts = word_counts(talk)
        stored = " ".join(f"{word}{min(count.bit_length(), len(COUNTS))}" for word, count in counts.most_common())
        sketch = np.array((id, talk[0].time, counts.total(), signs), SKETCH)
        entries[id] = Entry(talk[0].channel, stored, vectors.tobytes(), sketch.tobytes())
    return entries


def word_counts(talk: Talk) -> Counter[str]:
    """Words as they were typed, so that any can be found, and as terms, so that their other forms can be too."""
    # The first post sets the subject, so it counts twice.
    typed: Counter[str] = Counter()
    counted: Counter[str] = Counter()
    for place, post in enumerate(talk):
        # Apart, so that addresses and code do not sway which language the prose is taken for.
        for text in filter(None, (post.prose, _attached(post))):
            found = words(text) * (1 if place else 2)
            typed.update(found)
            counted.update(filter(None, counted_forms(found)))
    return Counter({storable(word): count for word, count in (typed | counted).items()})


def storable(word: str) -> str:
    """The word in a form that the index takes as one token."""
    return (word if word.isalnum() else _SEPARATOR.sub("_", word))[:MAX_WORD_CHARACTERS]


def meanings(talks: Sequence[Talk]) -> Meanings:
    firsts = embed([talk[0].prose for talk in talks])
    replies = embed([" ".join(post.prose for post in talk[1:]) for talk in talks])
    lengths = np.array([(len(talk[0].prose), sum(len(post.prose) for post in talk[1:])) for talk in talks])
    weights = np.sqrt(np.minimum(lengths.reshape(-1, 2), AMPLE_CHARACTERS), dtype=np.float32)
    return Meanings(unit(firsts * weights[:, :1] + replies * weights[:, 1:]), firsts)


def signs_of(vectors: Vectors) -> NDArray[np.uint64]:
    """One bit for each dimension: enough to shortlist by meaning, at a thirty-second of the size."""
    return np.packbits(vectors > 0, axis=-1).view("<u8")


def meanings_of(entries: Sequence[Entry]) -> Meanings:
    packed = np.stack([np.frombuffer(entry.vectors, np.int8) for entry in entries]).astype(np.float32)
    return Meanings(*map(unit, np.hsplit(packed, 2)))


def cosines_with(vectors: Vectors, vector: Vectors) -> Vectors:
    # Not a matrix product, whose rounding depends on a row's place: equal texts must tie.
    return np.asarray((vectors * vector).sum(axis=1))


def words_of(entry: Entry) -> list[str]:
    return [word[:-1] for word in entry.words.split()]


def _quantised(vectors: Vectors) -> NDArray[np.int8]:
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return np.asarray(np.rint(vectors * (127 / peaks)), dtype=np.int8)


def _attached(post: Post) -> str:
    addresses = (link.partition("://")[2].partition("?")[0].replace("/", " ") for link in post.links)
    return " ".join((*addresses, post.code[:MAX_CODE_CHARACTERS]))
