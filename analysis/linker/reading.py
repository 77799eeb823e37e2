"""Reads each message by itself, into arrays with a row for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from analysis.linker.lexicon import COMMON_RARITY, Entries, Lexicon, tokens
from analysis.linker.network import Features, Flags, Floats, Indices, pack, squash
from analysis.model import Post

# Who a message answers is settled well before this; the caps bound the cost of a pasted log.
MAX_CHARACTERS = 1_000
MAX_EXTRA_CHARACTERS = 200
VECTOR_LENGTH = 256  # short enough for the product of two to be exact
CUE_UNIT = 32
STEM_LETTERS = 6
NICKNAME_LETTERS = 3

_ADDRESS = re.compile(r"\S{1,30} ?[:,、：>]")
_QUESTION_MARKS = ("?", "？", "؟")


@dataclass(frozen=True)
class Words:
    """The words of some messages, as numbers that hold only within this batch."""

    spellings: list[str]
    entries: Entries
    word: Indices  # each message's distinct words, message after message
    message: Indices  # whose they are
    counts: Indices  # of each message's distinct words
    edges: Indices  # each message's first, second and last word; 0 is no word
    name: Indices  # the word that each message's author is called by


@dataclass(frozen=True)
class Reading:
    words: Words
    times: NDArray[np.float64]
    authors: Indices
    threads: Indices  # equal within a thread, head included
    is_reply: Flags
    is_question: Flags
    is_addressed: Flags  # opens with a name, or mentions somebody
    mentions: Indices  # the first three, numbered like `authors`; -1 is nobody
    vectors: Floats
    traits: Features


def read(talk: Sequence[Post], lexicon: Lexicon) -> Reading:
    words = read_words(talk, lexicon)
    # Nothing says that two messages of unknown authors have the same one.
    people = numbering(post.author or post.ts for post in talk)
    authors = np.array([people[post.author or post.ts] for post in talk])
    mentions = np.full((len(talk), 3), -1)
    for index, post in enumerate(talk):
        if post.mentions:
            mentions[index, : len(post.mentions)] = [people.get(person, -1) for person in post.mentions[:3]]
    shapes = np.fromiter(chain.from_iterable(map(_shape, talk)), dtype=np.int32).reshape(len(talk), -1).T
    is_reply, is_question, has_mention, has_address = shapes[:4] > 0
    opens_with_name = has_address & (words.entries.rarity[words.edges[:, 0]] >= COMMON_RARITY)
    traits = pack([*shapes[:-1], squash(shapes[-1], 10), opens_with_name, *_word_traits(words)], (len(talk),))
    return Reading(
        words,
        np.array([post.time for post in talk]),
        authors,
        numbered([post.thread or post.ts for post in talk]),
        is_reply,
        is_question,
        has_mention | opens_with_name,
        mentions,
        _vectors(words),
        np.ascontiguousarray(traits),
    )


def numbering(values: Iterable[str]) -> dict[str, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def numbered(values: Sequence[str]) -> Indices:
    return np.fromiter(map(numbering(values).__getitem__, values), dtype=np.intp, count=len(values))


def wording(post: Post) -> tuple[list[str], list[str]]:
    """A message's own words in order, and all its distinct words, with those of its links and code."""
    own = tokens(post.prose[:MAX_CHARACTERS])
    extra = tokens(" ".join([*post.links, post.code])[:MAX_EXTRA_CHARACTERS]) if post.links or post.code else []
    # The empty word keeps every message's list from being empty.
    return own, list({"", *own, *extra})


def read_words(talk: Sequence[Post], lexicon: Lexicon) -> Words:
    own, distinct = zip(*map(wording, talk), strict=True)
    names = {name: tokens(name[:80]) for name in {post.author_name for post in talk}}
    listed = list(chain.from_iterable(distinct))
    # Numbers each word when it is first met, so that the long list is passed only once.
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    word = np.fromiter(map(numbers.__getitem__, chain(listed, *names.values())), dtype=np.intp)[: len(listed)]
    entries = lexicon.look_up(list(numbers))
    counts = np.fromiter(map(len, distinct), dtype=np.intp)
    edges = [(numbers[w[0]], numbers[w[1]] if len(w) > 1 else 0, numbers[w[-1]]) if w else (0, 0, 0) for w in own]
    calling = {name: numbers[_calling_word(parts, numbers, entries)] for name, parts in names.items()}
    return Words(
        list(numbers),
        entries,
        word,
        np.repeat(np.arange(len(talk)), counts),
        counts,
        np.array(edges),
        np.array([calling[post.author_name] for post in talk]),
    )


def _calling_word(name: list[str], numbers: dict[str, int], entries: Entries) -> str:
    """The first distinctive word of a name: "ana" for Ana Silva, "dude" for the_dude."""
    distinctive = (word for word in name if len(word) > 1 and entries.rarity[numbers[word]] >= COMMON_RARITY)
    return next(distinctive, name[0] if name else "")


def _shape(post: Post) -> tuple[int, ...]:
    """What a message looks like in any language. `read` relies on the first four and the last."""
    prose = post.prose
    first, last = prose[:1], prose[-1:]
    return (
        post.thread is not None,
        "?" in prose or "？" in prose or "؟" in prose,
        bool(post.mentions),
        _ADDRESS.match(prose) is not None,
        last in _QUESTION_MARKS,
        last in (".", "。"),
        last in ("!", "！"),
        last in (":", ",", "…") or prose.endswith(".."),
        first.isupper(),
        first.islower(),
        first in ("^", "*", "(", "+", "↑"),
        post.text.startswith("@"),
        "@here" in post.text or "@channel" in post.text,
        "\n" in post.text,
        bool(post.links),
        bool(post.code),
        not prose,
        len(prose),
    )


def _sums(words: Words, values: NDArray[np.int8] | Flags) -> Floats:
    """For each message, the sum of `values` over its distinct words."""
    starts = np.cumsum(words.counts) - words.counts
    # Summing along the last axis, with no cast on the way, is twice as fast.
    uses = values.T.astype(np.int16, order="C").take(words.word, axis=-1)
    summed: Floats = np.add.reduceat(uses, starts, axis=-1, dtype=np.int16).T - values[0].astype(np.float32)
    return summed


def _word_traits(words: Words) -> list[Floats]:
    entries, length = words.entries, np.maximum(words.counts - 1, 1).astype(np.float32)
    anywhere = _sums(words, entries.cues[:, 0]) / np.sqrt(length)[:, None]
    cues = (anywhere + entries.cues[words.edges, [1, 2, 3]].sum(axis=1, dtype=np.float32)) / CUE_UNIT
    known, rare = _sums(words, entries.is_known), _sums(words, entries.rarity >= COMMON_RARITY)
    return [squash(length), squash(rare), known / length, *cues.T]


def _vectors(words: Words) -> Floats:
    sums = _sums(words, words.entries.vectors).astype(np.float64, order="C")
    lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums))
    vectors: Floats = np.rint(sums * (VECTOR_LENGTH / np.maximum(lengths, 1))[:, None]).astype(np.float32)
    return vectors
