"""What the linker knows about words. It has its own tokeniser, which cannot change without retraining."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from analysis.linker.network import Flags

DIMENSIONS = 128
# Rarity is ten times the natural logarithm of how many messages it takes to meet a word.
UNKNOWN_RARITY = 100
COMMON_RARITY = 65  # below this, a word is in more than one message in 700: "will" and "mark" are not just names
UNKNOWN_STEP = 16  # gives an unknown word's vector about the length of a rare word's

_WORD = re.compile(r"[^\W_]+")
_ASCII_GAPS = str.maketrans({code: " " for code in range(128) if not chr(code).isalnum()})
# Thai, Lao, Burmese, Khmer, kana and Han are written without spaces, so pairs of characters stand in for words.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff]+")


def tokens(text: str) -> list[str]:
    # Curly quotes are all that keeps much English text from the quick path.
    text = text.lower().replace("’", " ").replace("“", " ").replace("”", " ")
    if text.isascii():
        return text.translate(_ASCII_GAPS).split()
    return _WORD.findall(_UNSPACED.sub(_pairs, text))


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][at : at + 2] for at in range(max(1, len(run[0]) - 1)))} "


def digests(words: Sequence[str]) -> NDArray[np.uint8]:
    blank, joined = blake2b(digest_size=DIMENSIONS // 8), bytearray()
    for word in words:
        hasher = blank.copy()  # quicker than making one
        hasher.update(word.encode())
        joined += hasher.digest()
    return np.frombuffer(joined, dtype=np.uint8).reshape(len(words), DIMENSIONS // 8)


def keys_of(hashed: NDArray[np.uint8]) -> NDArray[np.uint32]:
    return hashed.view("<u4")[:, 0]


@dataclass(frozen=True)
class Entries:
    """A row for each word that was looked up."""

    is_known: Flags
    rarity: NDArray[np.int8]
    vectors: NDArray[np.int8]  # longer for rarer words
    cues: NDArray[np.int8]  # by place (anywhere, first, second, last): what the word says about a message's role


@dataclass(frozen=True)
class Lexicon:
    """A fixed table, keyed by hashes of words."""

    keys: NDArray[np.uint32]  # sorted
    rarity: NDArray[np.int8]
    vectors: NDArray[np.int8]
    cues: NDArray[np.int8]

    def look_up(self, words: Sequence[str]) -> Entries:
        """An unknown word gets its hash for a vector, so in any language texts that share words lie close."""
        hashed = digests(words)
        rows = np.searchsorted(self.keys, keys_of(hashed)) % len(self.keys)
        is_known = self.keys[rows] == keys_of(hashed)
        rarity, vectors, cues = self.rarity[rows], self.vectors[rows], self.cues[rows]
        rarity[~is_known], cues[~is_known] = UNKNOWN_RARITY, 0
        vectors[~is_known] = np.unpackbits(hashed[~is_known], axis=1).view(np.int8) * (2 * UNKNOWN_STEP) - UNKNOWN_STEP
        return Entries(is_known, rarity, vectors, cues)
