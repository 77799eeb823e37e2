"""Splits prose in any language into words."""

import re
from collections.abc import Sequence
from functools import cache
from unicodedata import normalize

from analysis.languages.detection import detect
from analysis.languages.forms import counted_form_in
from analysis.languages.segmentation import HAN, HIRAGANA, KATAKANA, segment, unspaced_language

# To `re`, the accents and vowel signs of Hebrew, Arabic and the scripts of India and South-East Asia are not letters.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0eff\u102b-\u103e\u17b6-\u17d3"
_LANGUAGE_SIGN = r"(?:(?<=(?<![A-Za-z0-9])[A-Za-z])(?:\+\+|\#)(?![A-Za-z0-9]))?"  # C++, F#
_ASCII_WORD = re.compile("[A-Za-z0-9]+" + _LANGUAGE_SIGN)
_BEYOND_LATIN = re.compile("[^\0-\u02ff\u2000-\u2bff]")
_LATIN_WORD = re.compile(r"[^\W_]+" + _LANGUAGE_SIGN)


def words(prose: str) -> list[str]:
    """Every word, in order and in lower case."""
    return written_words(normalised(prose).lower())


def terms(prose: str) -> list[str]:
    """The words that carry subject matter, in order, each in the form under which it is counted.

    That form is a stem such as "databas", so it is not for showing.
    """
    return list(filter(None, counted_forms(words(prose))))


def language(prose: str) -> str:
    """An ISO 639 code such as "fi". Text that shows no sign of another language is "en"."""
    return detect(words(prose))


def counted_forms(message: Sequence[str]) -> list[str]:
    """For each of one message's `words`, its term, or "" if it has none."""
    return list(map(counted_form_in(detect(message)), message))


def normalised(prose: str) -> str:
    """Full-width letters, half-width kana and separately typed accents take their usual form."""
    return prose if prose.isascii() else normalize("NFKC", prose.replace("™", ""))


def written_words(prose: str) -> list[str]:
    """The words of `normalised` prose, with their capitals."""
    if prose.isascii():
        return _ASCII_WORD.findall(prose)
    if not _BEYOND_LATIN.search(prose):
        return _LATIN_WORD.findall(prose)
    pieces = _run_or_word().findall(prose)
    unspaced = "".join(run for run, _ in pieces)
    tongue = unspaced and unspaced_language(unspaced)
    found: list[str] = []
    for run, word in pieces:
        found += segment(run, tongue) if run else [word]
    return found


@cache
def _run_or_word() -> re.Pattern[str]:
    unspaced = HIRAGANA + KATAKANA + HAN
    letter = rf"[^\W_{unspaced}]"
    return re.compile(f"([{unspaced}]+)|({letter}(?:{letter}|[{_MARKS}])*+{_LANGUAGE_SIGN})")
