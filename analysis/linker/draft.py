"""The first stage's result: a draft of the discussions, for the second stage to revise."""

from dataclasses import dataclass

import numpy as np

from analysis.linker.network import CERTAIN, Features, Flags, Floats, Indices, Network
from analysis.linker.pairs import Pairs
from analysis.linker.reading import Reading
from analysis.linker.replies import reply_candidates

# Messages scored at a time: few enough for their features to stay in the processor's cache.
CHUNK = 128
# How many discussions the second stage chooses among, besides a new one.
CHOICES = 6
# A message this likely to start a discussion does so in the draft: parts are easier to join than to take apart.
DOUBT = 0.15 * CERTAIN


@dataclass(frozen=True)
class Draft:
    """Rows are those of the pairs, except in the last three fields, which have one for each of `scored`."""

    parents: Indices  # a message that starts a discussion is its own
    chances: Floats  # of following each message of the window
    starting: Floats  # the chance of following none
    scored: Indices  # the messages that are not replies in a thread
    candidates: Indices
    allowed: Flags
    features: Features


def chunks(messages: Indices) -> list[Indices]:
    return [messages[start : start + CHUNK] for start in range(0, len(messages), CHUNK)]


def make_draft(reading: Reading, pairs: Pairs, network: Network) -> Draft:
    """At least one of the pairs' messages must be outside a thread."""
    messages = np.arange(pairs.first, len(reading.times))
    # A reply follows the latest message of its thread, for certain.
    in_thread = (reading.threads[pairs.earlier] == reading.threads[messages, None]) & pairs.exists
    chances = (in_thread & (np.cumsum(in_thread, axis=1) == 1)) * np.float32(CERTAIN)
    starting = np.zeros(len(messages), dtype=np.float32)
    scored = messages[~reading.is_reply[messages]]
    parts = [reply_candidates(reading, pairs, chunk) for chunk in chunks(scored)]
    candidates, allowed = np.concatenate([p.messages for p in parts]), np.concatenate([p.allowed for p in parts])
    found = np.concatenate([network.choose(part.features, part.allowed) for part in parts])
    row, place = np.nonzero(allowed[:, 1:])
    chances[scored[row] - pairs.first, scored[row] - candidates[row, place + 1] - 1] = found[row, place + 1]
    starting[scored - pairs.first] = found[:, 0]
    follows = chances.any(axis=1) & (starting < DOUBT)
    parents = np.where(follows, messages - 1 - chances.argmax(axis=1), messages)
    features = np.concatenate([part.features for part in parts])
    return Draft(parents, chances, starting, scored, candidates, allowed, features)
