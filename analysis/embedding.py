"""Static text embeddings: the mean of pretrained token vectors, from the files in the wordllama wheel."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]

# A message's subject is settled well before this; the cap bounds the cost of a pasted log.
MAX_CHARACTERS = 2_000


@cache
def _model() -> tuple[Tokenizer, Vectors]:
    # Read as files because importing wordllama is slow, and its loader turns to the network.
    wheel = distribution("wordllama")
    tokenizer = Tokenizer.from_file(str(wheel.locate_file("wordllama/tokenizers/l2_supercat_tokenizer_config.json")))
    weights = load_file(str(wheel.locate_file("wordllama/weights/l2_supercat_256.safetensors")))
    return tokenizer, weights["embedding.weight"].astype(np.float32)


def unit(vectors: Vectors) -> Vectors:
    """Scale each row to length one. Zero rows stay zero."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-12))
    return scaled


def embed(texts: Sequence[str]) -> Vectors:
    """One unit row for each text, or a zero row for an empty one. Leading columns can be used alone."""
    return unit(token_sums(texts))


def token_sums(texts: Sequence[str]) -> Vectors:
    """Embeddings before scaling. A word's is the longer, the more it says."""
    tokenizer, table = _model()
    vectors = np.zeros((len(texts), table.shape[1]), dtype=np.float32)
    encodings = tokenizer.encode_batch([text[:MAX_CHARACTERS] for text in texts], add_special_tokens=False)
    for vector, encoding in zip(vectors, encodings, strict=True):
        table[encoding.ids].sum(axis=0, out=vector)
    return vectors


def word_sums(words: Sequence[str]) -> Vectors:
    """What `token_sums` gives for single words, several times faster."""
    tokens = list(map(_tokens, words))
    starts = list(accumulate(map(len, tokens), initial=0))[:-1]
    return np.add.reduceat(_model()[1][list(chain.from_iterable(tokens))], starts)


@lru_cache(maxsize=50_000)
def _tokens(word: str) -> tuple[int, ...]:
    # The block marks the start of a word.
    return tuple(token.id for token in _model()[0].model.tokenize("▁" + word))
