"""What the judge learnt of English words from running text: whether it met them, and how often as names."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from analysis.coherence.reference import Floats


def word_hash(word: str) -> int:
    return crc32(word.encode(errors="replace"))


class Lexicon(NamedTuple):
    hashes: NDArray[np.uint32]  # of lower-case words, ascending
    capitalised: NDArray[np.uint8]  # the percentage of each word's uses within a sentence that had a capital

    def name_shares(self, words: Sequence[str]) -> Floats:
        """From 0 for a common word to 1 for a name, and NaN for a word that was never met."""
        hashes = np.array([word_hash(word) for word in words], np.uint32)
        rows = np.searchsorted(self.hashes, hashes) % len(self.hashes)
        return np.where(self.hashes[rows] == hashes, self.capitalised[rows] / 100, np.nan)
