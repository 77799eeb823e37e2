"""Gives each word the form under which it is counted, so that its inflections count as one."""

import re
from collections.abc import Callable
from functools import cache

from Stemmer import Stemmer

from analysis.languages.detection import DEFAULT, is_written_in_latin
from analysis.languages.frequencies import frequency, simplified
from analysis.languages.segmentation import HAN, HIRAGANA, KATAKANA
from analysis.languages.stop_words import stop_words

# Anything longer is a key, a hash or a paste.
LONGEST_WORD = 40
# Shorter words are mostly abbreviations, and "aws" is not the plural of "aw".
SHORTEST_INFLECTED = 4
# About 10 MB for each language in use; a million messages' common words fit.
MOST_REMEMBERED = 60_000
# A lone Han character commoner than this is an affix or a counter (的, 化, 回) more often than a noun (猫, 型).
COMMONEST_LONE_CHARACTER = 4.9

_NOISE = re.compile(
    r"""\d+ | \d+(?:st|nd|rd|th|[ap]m|[kmgt]b?|[hsx]|ms|px|min) | \d\d.*  # numbers and amounts
    | .*\d{4}.* | .*\d\D+\d+\D+\d.*  # ids
    | .*([^\W\d])\1\1\1.* | .*([a-z])\2\2 | a?(?:[hj][ae]){2,}h? | w+  # drawn-out words and laughter""",
    re.VERBOSE,
)
_KOREAN_PARTICLE = re.compile("(?<=..)(?:에서|으로|에게|까지|부터|[은는이가을를에의로와과도])$")
_STEMMER_NAMES = {"nb": "no", "sh": "sr"}


class _Forms(dict[str, str]):
    """A bounded cache that is as quick to read as a plain dictionary."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, word: str) -> str:
        if len(word) > LONGEST_WORD:
            return ""
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        form = self[word] = _counted_form(word, self._language)
        return form


@cache
def counted_form_in(language: str) -> Callable[[str], str]:
    """Takes a lower-case word of a message in `language`. Gives "" for one that says nothing of a subject."""
    return _Forms(language).__getitem__


def is_unspaced(word: str) -> bool:
    return word >= "\u3005" and _unspaced_patterns()[0].match(word) is not None


def origin(word: str, language: str) -> str:
    """The language of one word in a message in `language`: talk in any language borrows English words."""
    if is_unspaced(word):
        return "zh" if language == "zh" else "ja"
    if language == DEFAULT or not word.isascii():
        return language
    is_borrowed = not is_written_in_latin(language) or frequency(word, DEFAULT) > frequency(word, language)
    return DEFAULT if is_borrowed else language


def _counted_form(word: str, language: str) -> str:
    language = origin(word, language)
    if is_unspaced(word):
        return _unspaced_form(word, language)
    word = word.replace("i\u0307", "i")  # what `lower` makes of the Turkish İ
    if len(word) < 2 or word.casefold() in stop_words(language) or _NOISE.fullmatch(word):
        return ""
    if language == "ko":
        return _KOREAN_PARTICLE.sub("", word)
    return word if len(word) < SHORTEST_INFLECTED else _stemmer(language)(word)


@cache
def _unspaced_patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    # Compiled late: classes this wide take milliseconds.
    return (
        re.compile(f"[{HIRAGANA}{KATAKANA}{HAN}]"),
        re.compile(f"(?![ーァィゥェォッャュョン])[{KATAKANA}]{{2,}}"),
        re.compile(f"[おご]?([{HAN}]+(?:[{HIRAGANA}]?[{HAN}]+)?)[{HIRAGANA}]*"),
    )


def _unspaced_form(word: str, language: str) -> str:
    """Nouns carry the subject. Japanese writes them in Han characters or katakana, and its grammar in hiragana."""
    _, loanword, han_with_ending = _unspaced_patterns()
    if (simplified(word) if language == "zh" else word) in stop_words(language):
        return ""
    if loanword.fullmatch(word):
        # サーバー and サーバ are one word.
        return word.rstrip("ー") if len(word) >= SHORTEST_INFLECTED else word
    if len(word) == 1:
        return word if han_with_ending.match(word) and frequency(word, language) < COMMONEST_LONE_CHARACTER else ""
    match = han_with_ending.fullmatch(word)
    # One character and an ending make an everyday verb or adjective; 読み込み and 読み込む share two.
    return match[1] if match and len(match[1]) > 1 and match[1] not in stop_words(language) else ""


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    try:
        # Without its own cache, a stemmer does each word in one step, so threads can share it.
        stem: Callable[[str], str] = Stemmer(_STEMMER_NAMES.get(language, language), 0).stemWord
    except KeyError:  # Snowball has no rules for this language
        return str
    return stem
