"""How each message relates to each of those just before it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.linker.lexicon import COMMON_RARITY
from analysis.linker.network import Flags, Floats, Indices
from analysis.linker.reading import NICKNAME_LETTERS, STEM_LETTERS, VECTOR_LENGTH, Reading, Words, numbered

# How far back a message can link. In the training threads, 99% of replies lie this close to the one before.
WINDOW = 96
# A word that more messages of the window hold says little, in whatever language.
MAX_SHARERS = 10
# How surely a message addresses somebody: by a similar word, by name in passing, or by a mention or an opening name.
HINTED, NAMED, CALLED = 1, 2, 4
FULL_LIKENESS = 64


@dataclass(frozen=True)
class Pairs:
    """Row `r` is about message `first + r`, and column `c` about the message `c + 1` places before it.

    Relations are whole numbers, and zero where the channel has no such message.
    """

    first: int
    earlier: Indices
    exists: Flags
    seconds: Floats
    same_author: Flags
    calls: Floats  # this message addresses the earlier one's author
    called: Floats  # and the other way round
    likeness: Floats  # the cosine of their vectors, out of FULL_LIKENESS
    overlap: Floats  # shared words, weighted by rarity in the lexicon and in the window


def relate(reading: Reading, first: int) -> Pairs:
    """The pairs of every message from `first` on."""
    rows = np.arange(first, len(reading.times))[:, None]
    earlier = rows - np.arange(1, WINDOW + 1)
    exists = earlier >= 0
    earlier = np.maximum(earlier, 0)
    same_author = (reading.authors[earlier] == reading.authors[rows]) & exists
    addressing, others = _addressing(reading), exists & ~same_author
    authors = reading.authors
    return Pairs(
        first,
        earlier,
        exists,
        (reading.times[rows] - reading.times[earlier]).astype(np.float32),
        same_author,
        (addressing[rows, authors[earlier]] * others).astype(np.float32),
        (addressing[earlier, authors[rows]] * others).astype(np.float32),
        _likeness(reading.vectors, first),
        _overlap(reading.words, first),
    )


def _addressing(reading: Reading) -> NDArray[np.int8]:
    """How surely each message addresses each author."""
    words, count = reading.words, len(reading.times)
    name = np.zeros(reading.authors.max() + 1, dtype=np.intp)
    name[reading.authors] = words.name
    is_rare = words.entries.rarity >= COMMON_RARITY
    is_rare[0] = False
    opening = words.edges[:, :1]

    named = np.unique(name[is_rare[name]])
    column = np.full(len(is_rare), len(named))
    column[named] = np.arange(len(named))
    says = np.zeros((count, len(named) + 1), dtype=np.int8)
    says[words.message, column[words.word]] = NAMED
    says[:, -1] = 0
    strength = says[:, column[name]]

    short = numbered([words.spellings[word][:NICKNAME_LETTERS] for word in [*opening[:, 0].tolist(), *name.tolist()]])
    np.maximum(strength, (short[:count, None] == short[count:]) & is_rare[opening], out=strength)
    np.copyto(
        strength, np.where(is_rare[opening], CALLED, NAMED).astype(np.int8), where=(opening == name) & (opening > 0)
    )
    message, place = np.nonzero(reading.mentions >= 0)
    strength[message, reading.mentions[message, place]] = CALLED
    return strength


def _likeness(vectors: Floats, first: int) -> Floats:
    padded = np.concatenate([np.zeros((WINDOW, vectors.shape[1]), dtype=np.float32), vectors])
    blocks = []
    for start in range(first, len(vectors), WINDOW):
        block = vectors[start : start + WINDOW]
        rows = np.arange(len(block))[:, None]
        blocks.append((block @ padded[start : start + 2 * WINDOW].T)[rows, rows + np.arange(WINDOW)[::-1]])
    likeness: Floats = np.rint(np.concatenate(blocks) * np.float32(FULL_LIKENESS / VECTOR_LENGTH**2))
    return likeness


def _overlap(words: Words, first: int) -> Floats:
    count = len(words.counts)
    stems = numbered([spelling[:STEM_LETTERS] for spelling in words.spellings])
    weights = np.maximum(words.entries.rarity.astype(np.intp) - 30, 0)
    weights[0] = 0
    kept = weights[words.word] > 0
    word, message = words.word[kept], words.message[kept]
    # Sorted by stem, then message, then weight, a stem's uses within any window are neighbours.
    packed = np.sort((stems[word] * (count + WINDOW) + message) * 128 + weights[word])
    is_last = np.diff(packed // 128, append=-1) != 0
    places, weight = np.divmod(packed[is_last], 128)
    message = places % (count + WINDOW)
    sharers = np.arange(len(places)) - np.searchsorted(places, places - WINDOW)
    sharers[(sharers > MAX_SHARERS) | (message < first)] = 0
    use = np.repeat(np.arange(len(places)), sharers)
    other = use - 1 - (np.arange(len(use)) - np.repeat(np.cumsum(sharers) - sharers, sharers))
    cells = (message[use] - first) * WINDOW + places[use] - places[other] - 1
    sums = np.bincount(cells, 2 * weight[use] // (1 + sharers[use]), (count - first) * WINDOW)
    return sums.reshape(-1, WINDOW).astype(np.float32)
