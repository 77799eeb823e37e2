"""Finds the words in Japanese and Chinese, which are written without spaces.

The split chosen is the one whose words are together the most probable, found in one pass by dynamic programming.
"""

import re
from functools import cache
from typing import NamedTuple

from analysis.languages.frequencies import frequencies, simplified

HIRAGANA = "\u3041-\u3096\u309d\u309e"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30fe"
HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"

# Deep enough for technical vocabulary such as バッファ; the rest of the lists would triple the time to load them.
RAREST_WORD = 2.3
# Costs are on the Zipf scale, downwards from certainty. An unlisted character is dearer than any listed word.
UNLISTED_CHARACTER = 8.0
# An unlisted loanword is not split into shorter words than this, which would make "up" and "load" of アップロード.
SHORTEST_LOANWORD_PART = 4

_KANA = re.compile(f"[{HIRAGANA}{KATAKANA}]")
_LOANWORD = re.compile(f"([{KATAKANA}]{{2,}})")


class _Lexicon(NamedTuple):
    frequency: dict[str, float]
    longest: dict[str, int]  # the length of the longest word that begins with these two characters


@cache
def _lexicon(language: str) -> _Lexicon:
    listed = frequencies(language, RAREST_WORD)
    return _Lexicon(listed, {word[:2]: len(word) for word in sorted(listed, key=len)})


def has_kana(text: str) -> bool:
    return _KANA.search(text) is not None


def unspaced_language(text: str) -> str:
    """Japanese or Chinese. Kana settle it; Han characters alone go to the language that explains them better."""
    if has_kana(text):
        return "ja"
    japanese, chinese = _cheapest(text, _lexicon("ja"))[0], _cheapest(simplified(text), _lexicon("zh"))[0]
    return "ja" if japanese < chinese else "zh"


def segment(run: str, language: str) -> list[str]:
    """Split an unbroken run of kana and Han characters. The words join up to give `run` again."""
    lexicon = _lexicon(language)
    if language == "zh":
        return _cut(run, _cheapest(simplified(run), lexicon)[1])
    found = []
    for index, part in enumerate(_LOANWORD.split(run)):
        found += _split_loanword(part, lexicon) if index % 2 else _cut(part, _cheapest(part, lexicon)[1])
    return found


def _split_loanword(katakana: str, lexicon: _Lexicon) -> list[str]:
    if katakana in lexicon.frequency:
        return [katakana]
    parts = _cut(katakana, _cheapest(katakana, lexicon)[1])
    return parts if min(map(len, parts)) >= SHORTEST_LOANWORD_PART else [katakana]


def _cheapest(run: str, lexicon: _Lexicon) -> tuple[float, list[int]]:
    """The cost of the best split, and for each position, where the word that begins there should end."""
    frequency, longest = lexicon.frequency.get, lexicon.longest.get
    size = len(run)
    costs, ends = [0.0] * (size + 1), list(range(1, size + 1))
    for start in range(size - 1, -1, -1):
        best = costs[start + 1] - frequency(run[start], 9 - UNLISTED_CHARACTER)
        if reach := longest(run[start : start + 2]):
            for end in range(start + 2, min(start + reach, size) + 1):
                if (zipf := frequency(run[start:end])) and costs[end] - zipf < best:
                    best, ends[start] = costs[end] - zipf, end
        costs[start] = best + 9
    return costs[0], ends


def _cut(run: str, ends: list[int]) -> list[str]:
    found, start = [], 0
    while start < len(run):
        found.append(run[start : ends[start]])
        start = ends[start]
    return found
