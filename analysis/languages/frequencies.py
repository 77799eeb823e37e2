"""How common words are in general use, from the files in the wordfreq wheel.

Frequencies are on the Zipf scale, the base-10 logarithm of uses per billion words: "the" is near 8, "table" 5
and "deploy" under 4.
"""

import gzip
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack

# Where the small lists, which every language has, end.
RAREST = 3.0
# Only English word classes need rarer words than this, and a stray message should not load a whole list.
RAREST_OUTSIDE_ENGLISH = 4.0


def _data_file(name: str) -> Path:
    # Read as files because importing wordfreq is slow, and it can only load a list whole.
    package = find_spec("wordfreq")
    assert package and package.origin
    return Path(package.origin).with_name("data") / f"{name}.msgpack.gz"


def bands(language: str, rarest: float) -> Iterator[tuple[float, list[str]]]:
    """Each frequency down to `rarest` with its case-folded words, commonest first."""
    with gzip.open(_data_file(f"{'small' if rarest >= RAREST else 'large'}_{language}")) as file:
        unpacker = msgpack.Unpacker(file, read_size=8192)
        size = unpacker.read_array_header()
        unpacker.skip()  # the format's header; the nth band after it holds words n centibels below certainty
        for centibels in range(min(size - 1, round((9 - rarest) * 100) + 1)):
            yield 9 - centibels / 100, unpacker.unpack()


@cache
def frequencies(language: str, rarest: float = RAREST) -> dict[str, float]:
    return {word: zipf for zipf, band in bands(language, rarest) for word in band}


def frequency(word: str, language: str) -> float:
    """Zero for a word too rare to be listed."""
    listed = frequencies("en") if language == "en" else frequencies(language, RAREST_OUTSIDE_ENGLISH)
    return listed.get(simplified(word) if language == "zh" else word.casefold(), 0.0)


def simplified(chinese: str) -> str:
    """The spelling under which Chinese is listed, character for character."""
    return chinese.translate(_simplified_characters())


@cache
def _simplified_characters() -> dict[int, str]:
    with gzip.open(_data_file("_chinese_mapping")) as file:
        return dict(msgpack.unpack(file, strict_map_key=False))
