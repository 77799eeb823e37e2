"""Spots a conversation around a question, where the linker may have cut the question out of it."""

from collections.abc import Sequence

from analysis.model import Post, Talk
from analysis.quotes import cues
from analysis.quotes.questions import is_closing
from analysis.quotes.sentences import MAX_READ, sentences
from analysis.words import language

MINUTE = 60
# Within this, the channel's next words may answer a question without naming it or its asker.
SOON = 60 * MINUTE
# Within this, two people are in conversation.
JUST_NOW = 10 * MINUTE
# After longer than that, one shared term is chance.
MIN_SHARED_TERMS = 2


def is_taken_up(talk: Talk, around: Sequence[Post]) -> bool:
    """Whether the channel's other posts, oldest first, suggest a conversation that the linker cut `talk` out of."""
    posts = [post for post in talk if post.is_talk]
    before = [post for post in around if post.is_talk and post.time < posts[0].time]
    after = [post for post in around if post.is_talk and post.time > posts[0].time]
    return _continues(posts[0], before) or _is_addressed(posts, after) or _is_followed(posts, before, after)


def _continues(question: Post, before: Sequence[Post]) -> bool:
    """Whether it is said to somebody who has just spoken, rather than to the room."""
    if any(post.author in question.mentions for post in before):
        return True
    recent = [post for post in before if question.time - post.time < JUST_NOW and not post.thread]
    is_in_company = any(post.author != question.author for post in recent)
    return is_in_company and not cues.APPEAL.search(question.prose[:MAX_READ])


def _is_addressed(posts: Talk, after: Sequence[Post]) -> bool:
    """Whether somebody names the asker, or the asker says all is well, before the asker moves on."""
    asker = posts[0].author
    for post in after:
        if post.author == asker and not post.thread:
            if is_closing(post) or cues.THANKS.match(post.prose):
                return True
            if post.time - posts[-1].time > SOON:
                return False
        elif asker in post.mentions or (post.author in posts[0].mentions and not post.thread):
            return True
    return False


def _is_followed(posts: Talk, before: Sequence[Post], after: Sequence[Post]) -> bool:
    """Whether the next thing that anyone else says in the channel reads like a reply."""
    reply = next(
        (post for post in after if not post.thread and (post.author != posts[0].author or not post.author)), None
    )
    if not reply or any(post.author in reply.mentions for post in before):
        return False
    wait = reply.time - posts[-1].time
    found = sentences(reply)
    # A bare link, file or name.
    if not found or not reply.prose:
        return wait < SOON
    if cues.ADVICE.match(found[0].said) or cues.RESPONSE.match(found[0].said):
        return True
    if any(sentence.is_question and cues.APPEAL.search(sentence.said) for sentence in found):
        return False
    asked = {term for post in posts for sentence in sentences(post) for term in sentence.terms}
    shared = asked & {term for sentence in found for term in sentence.terms}
    # The cues are mostly English, so in other languages promptness has to stand in for them.
    is_prompt = wait < JUST_NOW and (bool(reply.mentions) or language(reply.prose[:MAX_READ]) != "en")
    return is_prompt or len(shared) >= (1 if wait < SOON else MIN_SHARED_TERMS)
