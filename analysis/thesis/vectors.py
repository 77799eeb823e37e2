"""fastText word vectors (section 4.3): trained on the workspace's own text, or read from a pretrained file."""

import struct
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

import fasttext
import numpy as np

from analysis.embedding import Vectors, unit
from analysis.errors import InputError

WordVectors = dict[str, Vectors]

# fastText's own default; the 300 of its Wikipedia vectors need far more text than a workspace has.
DIMENSIONS = 100
# Training reads about this many words, so a short history gets more passes and a long one no more time.
WORDS_READ = 1_000_000
MAX_EPOCHS = 30
# Three times fastText's rate. On months that we do not report on, it did better than twice the reading.
LEARNING_RATE = 0.15
# fastText's default of two million rows for character n-grams takes 800 MB, and is meant for Wikipedia.
BUCKETS_PER_WORD = 10
MAX_BUCKETS = 200_000
# word2vec's threshold for thinning out frequent words. fastText's, a tenth of it, discards most of a small text.
SAMPLING = 1e-3

# From the start of a .bin file: its dimensions, n-gram buckets, words and labels.
_MODEL_HEADER = struct.Struct("<8x i 28x i 24x i i")


def train_vectors(sentences: Sequence[Sequence[str]], wanted: Collection[str]) -> WordVectors:
    """Skip-gram vectors for the `wanted` words, which must each occur twice or more."""
    if not wanted:
        return {}
    # fastText reads only from a file. This one has no name, so not even a crash leaves the text behind.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as text:
        text.writelines(" ".join(sentence) + "\n" for sentence in sentences if sentence)
        text.flush()
        model = fasttext.train_unsupervised(
            f"/dev/fd/{text.fileno()}",
            dim=DIMENSIONS,
            epoch=min(MAX_EPOCHS, max(1, round(WORDS_READ / sum(map(len, sentences))))),
            lr=LEARNING_RATE,
            minCount=2,
            bucket=min(MAX_BUCKETS, BUCKETS_PER_WORD * len(wanted)),
            t=SAMPLING,
            thread=1,  # more would race, and give other vectors on each run
            verbose=0,
        )
    vectors = unit(np.array([model.get_word_vector(word) for word in wanted]))
    # Vectors from little text share one strong direction, which makes all words look alike.
    return dict(zip(wanted, vectors - vectors.mean(axis=0) if len(wanted) > 1 else vectors, strict=True))


def load_vectors(path: Path, wanted: Collection[str]) -> WordVectors:
    """Those of the `wanted` words that a `.vec` file lists, or all of them from a `.bin` model."""
    if path.suffix.lower() not in (".bin", ".vec") or not path.is_file():
        raise InputError(f"TOPICBOT_WORD_VECTORS must name a fastText .bin or .vec file, and {path} is not one.")
    try:
        return _from_model(path, wanted) if path.suffix.lower() == ".bin" else _from_text(path, wanted)
    except (ValueError, struct.error) as error:
        raise InputError(f"{path} cannot be read as fastText vectors: {error}") from error


def _from_model(path: Path, wanted: Collection[str]) -> WordVectors:
    with path.open("rb") as file:
        dimensions, buckets, words, labels = _MODEL_HEADER.unpack(file.read(_MODEL_HEADER.size))
    # Given half a download, fastText hangs or returns vectors that were never read.
    if path.stat().st_size < 4 * dimensions * (buckets + words + (labels or words)):
        raise ValueError("it is cut short, or in another format.")
    model = fasttext.load_model(str(path))
    return {word: model.get_word_vector(word) for word in wanted}


def _from_text(path: Path, wanted: Collection[str]) -> WordVectors:
    vectors: WordVectors = {}
    with path.open(encoding="utf-8-sig") as file:
        lines = (line.strip(" \n") for line in file if not line.isspace())
        header = next(lines, "").split()
        if len(header) != 2 or not all(map(str.isdecimal, header)):
            raise ValueError("its first line must give the numbers of words and dimensions.")
        for line in lines:
            word, _, numbers = line.partition(" ")
            # Our words are in lower case. The file lists the commonest spelling first.
            if (word := word.lower()) in wanted and word not in vectors:
                vector = vectors[word] = np.array(numbers.split(), dtype=np.float32)
                if len(vector) != int(header[1]) or not np.isfinite(vector).all():
                    raise ValueError(f"a word does not have {header[1]} numbers.")
    return vectors
