"""Boils a discussion down to its weighted terms and its meaning."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from analysis.embedding import Vectors, word_sums
from analysis.languages.detection import DEFAULT, detect
from analysis.languages.forms import counted_form_in, origin
from analysis.languages.frequencies import RAREST, frequency
from analysis.languages.stop_words import is_vague
from analysis.model import Talk
from analysis.topics.model import Sketch
from analysis.words import words

# A discussion is about what it opened with, however far it wanders. The nth message counts
# OPENING_WEIGHT / n + n ** -FADING. Weights of 2 to 8 do about as well.
OPENING_WEIGHT = 4.0
FADING = 0.6
# For words such as "problem" and "change", which could be said of any subject.
VAGUE_WEIGHT = 0.5
# Keeping more terms, or all 256 dimensions, grouped no better.
MOST_TERMS = 80
DIMENSIONS = 128
# A word this common in general use (Zipf scale) says nothing; one too rare to be listed has a rarity of one.
COMMONPLACE = 6.5
# Talk whose terms add up to less rarity is chatter. It takes two rare words or four everyday ones.
# Reading all the talk near this line in three months found almost nothing of substance below it.
LEAST_SUBSTANCE = 1.6
# An English embedding of unknown words only tells which language they are in.
LEAST_ENGLISH = 0.5


class _Term(NamedTuple):
    hash: int
    rarity: float
    weight: float
    is_english: bool


class _Reading(NamedTuple):
    language: str
    spellings: list[str]
    terms: list[_Term]
    counts: Vectors


def sketch_talks(talks: Sequence[Talk]) -> list[Sketch | None]:
    """One sketch for each talk, or None for chatter: greetings, thanks, emoji and posts that only bots made."""
    spoken = list(map(_spoken, talks))
    readings = [_read(talk) for talk in spoken]
    spellings = list(dict.fromkeys(word for one in readings if one and _is_english(one) for word in one.spellings))
    rows = {word: row for row, word in enumerate(spellings)}
    vectors = _word_vectors(spellings)
    return [reading and _sketch(talk, reading, vectors, rows) for talk, reading in zip(spoken, readings, strict=True)]


def spell_terms(talks: Sequence[Talk]) -> dict[int, str]:
    """A word for each hash in the sketches of `talks`."""
    readings = filter(None, (_read(_spoken(talk)) for talk in talks))
    return {term.hash: word for one in readings for term, word in zip(one.terms, one.spellings, strict=True)}


def term_hashes(sketches: Sequence[Sketch]) -> NDArray[np.uint32]:
    return np.frombuffer(b"".join(sketch.terms for sketch in sketches), "<u4")


def _spoken(talk: Talk) -> Talk:
    return [post for post in talk if post.is_talk]


def _read(talk: Talk) -> _Reading | None:
    counts: dict[str, float] = {}
    spellings: dict[str, tuple[str, str]] = {}
    languages: Counter[str] = Counter()
    for place, post in enumerate(talk, 1):
        said = words(post.prose)
        language = detect(said)
        languages[language] += len(said)
        form, weight = counted_form_in(language), OPENING_WEIGHT / place + place**-FADING
        for word, times in Counter(said).items():
            if term := form(word):
                counts[term] = counts.get(term, 0) + weight * sqrt(times)
                spellings.setdefault(term, (word, language))
    # Or else all that one person is asked would look like one subject.
    for name in {post.author_name for post in talk}:
        for word in words(name):
            counts.pop(counted_form_in(DEFAULT)(word), None)
    found = {term: _describe(term, *spellings[term]) for term in counts}
    if sum(term.rarity * term.weight for term in found.values()) < LEAST_SUBSTANCE:
        return None
    kept = sorted(counts, key=lambda term: -counts[term] * found[term].rarity)[:MOST_TERMS]
    return _Reading(
        languages.most_common(1)[0][0],
        [spellings[term][0] for term in kept],
        [found[term] for term in kept],
        np.array([counts[term] * found[term].weight for term in kept], np.float32),
    )


@lru_cache(maxsize=50_000)
def _describe(term: str, word: str, language: str) -> _Term:
    language = origin(word, language)
    zipf = frequency(word, language)
    rarity = max(COMMONPLACE - max(zipf, RAREST), 0.3) / (COMMONPLACE - RAREST)
    return _Term(crc32(term.encode()), rarity, VAGUE_WEIGHT if is_vague(word) else 1, language == DEFAULT and zipf > 0)


def _is_english(reading: _Reading) -> bool:
    known = sum(term.is_english for term in reading.terms)
    return reading.language == DEFAULT and known >= LEAST_ENGLISH * len(reading.terms)


def _word_vectors(spellings: Sequence[str]) -> Vectors:
    if not spellings:
        return np.zeros((0, DIMENSIONS), np.float32)
    vectors = word_sums(spellings)[:, :DIMENSIONS]
    # Jargon splits into many tokens, whose sum would drown the other words.
    scaled: Vectors = vectors / np.sqrt(np.linalg.norm(vectors, axis=1, keepdims=True))
    return scaled


def _sketch(talk: Talk, reading: _Reading, vectors: Vectors, rows: dict[str, int]) -> Sketch:
    meaning = np.zeros(DIMENSIONS, np.float32)
    if _is_english(reading):
        meaning = reading.counts @ vectors[[rows[word] for word in reading.spellings]]
        meaning *= 127 / np.abs(meaning).max()
    weights = reading.counts * np.sqrt([term.rarity for term in reading.terms])
    return Sketch(
        time=talk[-1].time,
        messages=len(talk),
        people=len({post.author for post in talk}),
        language=reading.language,
        terms=np.array([term.hash for term in reading.terms], "<u4").tobytes(),
        weights=(weights / weights.max()).astype("<f2").tobytes(),
        meaning=meaning.round().astype(np.int8).tobytes(),
    )
