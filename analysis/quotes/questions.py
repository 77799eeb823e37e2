"""Tells a question that is waiting for an answer from everything else that ends in a question mark."""

from collections.abc import Sequence

from analysis.model import Post, Talk
from analysis.quotes import cues
from analysis.quotes.openers import MIN_TERMS, most_telling, opening
from analysis.quotes.sentences import Quote, Sentence, quote, sentences
from analysis.words import words

# Somebody who has posted more than this before asking is thinking aloud.
POSTS_READ = 3

# A question that its writer talks on from for more terms than this, unless put to the room, is a figure of speech.
MAX_TERMS_AFTER = 12
# "Example page?" asks for details of somebody else's question.
MIN_WORDS = 4


def open_question(talk: Talk) -> Quote | None:
    """The question, if one person asked it in earnest and neither anyone else nor they themselves took it up."""
    posts = [post for post in talk if post.is_talk]
    if len({post.author or post.ts for post in posts}) != 1 or talk[0].thread:
        return None
    first = sentences(posts[0])
    if first and (cues.FOLLOW_UP.match(first[0].said) or cues.ADVICE.match(first[0].said)):
        return None
    for place, post in enumerate(posts[:POSTS_READ]):
        found = sentences(post) if place else first
        if questions := _earnest(post, found):
            if cues.WITHDRAWN.search(post.text[questions[0].end :]) or any(map(is_closing, posts[place + 1 :])):
                return None
            return _best_quote(posts[: place + 1], questions)
    return None


def _earnest(post: Post, found: Sequence[Sentence]) -> list[Sentence]:
    questions, terms_after = [], 0
    for sentence in reversed(found):
        if not sentence.is_question:
            terms_after += len(sentence.terms)
        elif (terms_after <= MAX_TERMS_AFTER or cues.APPEAL.search(sentence.said)) and _wants_answer(post, sentence):
            questions.append(sentence)
    return questions[::-1]


def _wants_answer(post: Post, question: Sentence) -> bool:
    said = question.said
    is_aside = said.count("(") > said.count(")") or said.startswith("(")
    is_figure = cues.RHETORICAL.search(said) or cues.ADVICE.match(said)
    return not (is_aside or is_figure or question.is_code or _is_title(post, question))


def _is_title(post: Post, sentence: Sentence) -> bool:
    """Whether the question belongs to a page that the post links to."""
    if any(sentence.said.rstrip("?？") in label for label in post.link_labels):
        return True
    capitals = [word[0].isupper() for word in sentence.said.split() if len(word) > 3]
    is_headline = len(capitals) > 2 and all(capitals)
    return bool(post.links) and (is_headline or not cues.APPEAL.search(sentence.said))


def is_closing(post: Post) -> bool:
    """Whether the asker's later post shows that they have their answer, from wherever."""
    said = post.prose
    return bool(cues.SOLVED.search(said) or (cues.THANKS.search(said) and post.mentions) or cues.WORKED.search(said))


def _best_quote(posts: Talk, questions: Sequence[Sentence]) -> Quote | None:
    """A bare "any ideas?" is shown by the problem that it follows. With no subject at all, it follows another's."""
    said = [sentence for post in posts for sentence in sentences(post)]
    if sum(len(words(sentence.said)) for sentence in said) < MIN_WORDS:
        return None
    best = most_telling([question for question in questions if not cues.LEANING.search(question.said)])
    if best and (len(best.terms) > MIN_TERMS or best == most_telling(said)):
        return quote(posts[-1], best.text)
    return opening(posts) if len({term for sentence in said for term in sentence.terms}) >= MIN_TERMS else None
