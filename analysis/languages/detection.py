"""Tells languages apart by their script and their commonest words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from analysis.languages.frequencies import bands, frequencies
from analysis.languages.segmentation import HAN, HIRAGANA, KATAKANA, unspaced_language
from analysis.languages.stop_words import stop_words

# Jargon, names and code are mostly English, so text that shows no other language is taken to be.
DEFAULT = "en"
# About the 1,500 commonest words of each language vote, each by how far its Zipf frequency exceeds this.
VOTING_FREQUENCY = 4.8
# A script's most used language starts ahead. English gains for each word that it lists, so a stray "var" or "el" is
# not enough. Swept on English chat and on translated software messages.
HEAD_START = 0.3
ENGLISH_WORD = 0.3
# The opening of a message settles its language.
MOST_WORDS = 60

_LATIN = (
    *("en", "es", "pt", "fr", "de", "it", "nl", "sv", "da", "nb", "fi", "is", "pl", "cs"),
    *("sk", "sl", "sh", "hu", "ro", "ca", "lt", "lv", "tr", "id", "vi", "fil"),
)
_UNSPACED = ("ja", "zh")
_OTHER_SCRIPTS = {
    HIRAGANA + KATAKANA + HAN: _UNSPACED,
    "\u0400-\u04ff": ("ru", "uk", "bg", "mk"),
    "\u0600-\u06ff": ("ar", "fa", "ur"),
    "\u0370-\u03ff": ("el",),
    "\u0590-\u05ff": ("he",),
    "\u0900-\u097f": ("hi",),
    "\u0980-\u09ff": ("bn",),
    "\u0b80-\u0bff": ("ta",),
    "\uac00-\ud7a3": ("ko",),
}
LANGUAGES = frozenset(_LATIN).union(*_OTHER_SCRIPTS.values())

# Common in English and in no other language, so most English messages need no vote.
_PLAINLY_ENGLISH = frozenset({"the", "and", "you", "that", "this", "with", "it", "have", "but", "what", "thanks"})


def detect(words: Sequence[str]) -> str:
    """The ISO 639 code of the language of these lower-case words."""
    words = words[:MOST_WORDS]
    foreign = [word for word in words if word >= "\u0370"]
    # People who write in another script quote Latin words freely; the reverse is rare.
    if len(foreign) * 5 > len(words):
        for script, languages in _scripts():
            written = list(filter(script.match, foreign))
            if len(written) * 2 > len(foreign):
                return (
                    unspaced_language("".join(written))
                    if languages == _UNSPACED
                    else _vote(written, languages, HEAD_START)
                )
    if len(_PLAINLY_ENGLISH.intersection(words)) * 12 >= len(words) or stop_words(DEFAULT).issuperset(words):
        return DEFAULT
    return _vote(words, _LATIN, HEAD_START + ENGLISH_WORD * len(frequencies(DEFAULT).keys() & words))


def is_written_in_latin(language: str) -> bool:
    return language in _LATIN


@cache
def _scripts() -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    return [(re.compile(f"[{letters}]"), languages) for letters, languages in _OTHER_SCRIPTS.items()]


def _vote(words: Sequence[str], languages: tuple[str, ...], head_start: float) -> str:
    """The first of `languages` has the head start, and wins ties."""
    ballots = _ballots(languages)
    totals = [head_start] + [0.0] * (len(languages) - 1)
    for word in dict.fromkeys(words):
        for index, weight in ballots.get(word, ()):
            totals[index] += weight
    return languages[totals.index(max(totals))]


@cache
def _ballots(languages: tuple[str, ...]) -> dict[str, list[tuple[int, float]]]:
    ballots = defaultdict(list)
    for index, language in enumerate(languages):
        for zipf, band in bands(language, VOTING_FREQUENCY):
            ballot = index, zipf - VOTING_FREQUENCY
            for word in band:
                # Lone Latin letters are as often variables and the ends of contractions as words.
                if (len(word) > 1 or not word.isascii()) and word.isalpha():
                    ballots[word].append(ballot)
    return dict(ballots)
