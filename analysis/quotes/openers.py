"""Finds the sentence that says what a discussion is about."""

import math
from collections.abc import Sequence

from analysis.model import Talk
from analysis.quotes import cues
from analysis.quotes.sentences import Quote, Sentence, quote, sentences

# A discussion that has not named its subject by now never does.
POSTS_READ = 5
SENTENCES_READ = 10
# One term is a greeting's name or an exclamation as often as a subject; past five, more say no more.
MIN_TERMS = 2
AMPLE_TERMS = 5


def opening(talk: Talk) -> Quote:
    """From the first post that has a subject. Its text is empty only if no post has any. `talk` is not empty."""
    first = talk[0]
    # What somebody shared or asked is the subject, not what others then remarked.
    is_own_subject = first.is_talk and (first.links or first.code or "?" in first.prose or "？" in first.prose)
    for post in talk[:POSTS_READ]:
        if is_own_subject and post.author != first.author:
            break
        if best := most_telling(sentences(post)):
            return quote(post, best.text)
    return _last_resort(talk)


def most_telling(found: Sequence[Sentence]) -> Sentence | None:
    scores = {
        sentence: _score(sentence, place)
        for place, sentence in enumerate([sentence for sentence in found if _has_subject(sentence)][:SENTENCES_READ])
    }
    return max(scores, key=scores.__getitem__, default=None)


def _has_subject(sentence: Sentence) -> bool:
    if sentence.is_code or not sentence.terms:
        return False
    if sentence.is_question:
        # "Has anyone tried Svelte?" needs no second term.
        return len(sentence.terms) >= MIN_TERMS or bool(
            cues.APPEAL.search(sentence.said) and not cues.LEANING.search(sentence.said)
        )
    return len(sentence.terms) >= (AMPLE_TERMS if cues.COURTESY.search(sentence.said) else MIN_TERMS)


def _score(sentence: Sentence, place: int) -> float:
    """Up to 1 for naming a subject. The rest was set by reading: a question or a need beats the background to it."""
    score = math.sqrt(min(len(sentence.terms), AMPLE_TERMS) / AMPLE_TERMS) - 0.15 * place
    if any(cue.search(sentence.said) for cue in (cues.FOLLOW_UP, cues.COURTESY, cues.LEANING)):
        return score - 0.15
    # A short question after some background is about that background.
    if sentence.is_question and (not place or len(sentence.terms) > MIN_TERMS):
        return score + 0.45
    return score + (0.25 if cues.NEED.search(sentence.said) else 0)


def _last_resort(talk: Talk) -> Quote:
    """A short remark, a link or the first line of some code; failing those, even a greeting."""
    for post in talk[:POSTS_READ]:
        found = [sentence for sentence in sentences(post) if sentence.terms or sentence.is_question or post.links]
        if found and (post.links or not post.code):
            return quote(post, post.text[found[0].start : found[-1].end])
        if post.code:
            return quote(post, post.code.partition("\n")[0].strip())
    post = next((post for post in talk if post.text), talk[0])
    return quote(post, post.text)
