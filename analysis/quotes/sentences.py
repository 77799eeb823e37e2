"""Cuts posts into sentences, and sentences down to quotes."""

import re
from itertools import pairwise
from typing import NamedTuple

from analysis.model import Post
from analysis.quotes import cues
from analysis.words import counted_forms, words

# People get to the point well before this; it bounds the cost of a pasted log.
MAX_READ = 3_000
MAX_QUOTE = 280

_BOUNDARY = re.compile(
    r"""\n
    | (?:(?<=[。！？])(?![。！？!?」』）)]) | (?<=[!?])(?=[\u3040-\u9fff]))
    | (?<=[?؟।])[ ] | (?<=!)[ ](?!\d) | (?<=[.!?]["”)])[ ](?=[A-Z])
    | (?<=\.)(?<!\.\.)(?<!\b\w\.)(?<!\b(?i:vs|ex|eg|ie|mr|ms|dr|st|cf)\.)(?<!\b(?i:etc|inc|mrs)\.)[ ]
    | (?:(?<=\.\.) | (?<=etc\.) | (?<=…))[ ](?=[A-Z][a-z])""",
    re.VERBOSE,
)
_LINK = re.compile(r"(?:https?://|www\.|mailto:)[!-~]+")
_MENTION = re.compile(r"(?<!\w)@[\w.-]+", re.ASCII)
_BULLET = re.compile(r"(?:[•◦*–-]|\d{1,2}[.)])\s+")
_QUESTION_MARK = re.compile(r"(?<=[^\s?(\[=<]) ?[?？؟][?？!！\s).…]{0,20}$")
_TEMPLATE_OR_CODE = re.compile(r"[{}]|</|=>|\);")


class Quote(NamedTuple):
    post: Post
    sentence: str


class Sentence(NamedTuple):
    text: str  # verbatim, without a greeting in front
    said: str  # without links and mentions: what cues are looked for in
    terms: frozenset[str]
    start: int  # where it begins and ends in the post's text
    end: int

    @property
    def is_question(self) -> bool:
        return bool(_QUESTION_MARK.search(self.said) or cues.ASKING.search(self.said))

    @property
    def is_code(self) -> bool:
        return self.text.startswith(("{", "<", "$(")) or len(_TEMPLATE_OR_CODE.findall(self.text)) * 25 > len(self.text)


def sentences(post: Post) -> list[Sentence]:
    text = post.text[:MAX_READ]
    # Taken from the prose, so that names and addresses are not mistaken for subject matter.
    own = words(post.prose[:MAX_READ])
    forms = dict(zip(own, counted_forms(own), strict=True))
    edges = [0, *(boundary.end() for boundary in _BOUNDARY.finditer(text)), len(text)]
    found = []
    for start, end in pairwise(edges):
        if sentence := _without_preamble(text[start:end].strip()):
            said = _without_preamble(_MENTION.sub("", _LINK.sub("", sentence)).strip(" ,:-–—"))
            terms = frozenset(filter(None, map(forms.get, words(said))))
            start = text.index(sentence, start)
            found.append(Sentence(sentence, said, terms, start, start + len(sentence)))
    return found


def quote(post: Post, text: str) -> Quote:
    """On one line. Too long a text is cut, between words if it has spaces, and ends in an ellipsis."""
    text = " ".join(filter(None, map(str.strip, text.splitlines())))
    if len(text) <= MAX_QUOTE:
        return Quote(post, text)
    space = text.rfind(" ", MAX_QUOTE // 2, MAX_QUOTE)
    return Quote(post, text[: space if space > 0 else MAX_QUOTE - 1] + "…")


def _without_preamble(text: str) -> str:
    for pattern in (_BULLET, cues.PREAMBLE):
        if match := pattern.match(text):
            text = text[match.end() :]
    return text
