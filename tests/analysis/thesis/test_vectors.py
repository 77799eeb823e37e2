import tempfile

import fasttext
import numpy as np
import pytest

from analysis.embedding import unit
from analysis.errors import InputError
from analysis.thesis.vectors import load_vectors, train_vectors

KITCHEN, GARAGE = ["kettle", "spoon", "fridge", "oven"], ["wrench", "tyre", "clutch", "bumper"]


def sentences():
    random = np.random.default_rng(0)
    return [list(random.choice(words, 6)) for words in (KITCHEN, GARAGE) * 150]


def test_training_brings_related_words_together_and_is_repeatable(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    first, second = (np.array(list(train_vectors(sentences(), KITCHEN + GARAGE).values())) for _ in range(2))

    cosines = unit(first) @ unit(first).T
    assert cosines[:4, :4].min() > cosines[:4, 4:].max()
    assert (first == second).all()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "saved",
    [
        b"3 2\nKettle 1 2 \nkettle 5 6 \ntyre 3 4 \n",
        b"\xef\xbb\xbf3 2\r\nKettle 1 2\r\n\r\nkettle 5 6\r\ntyre 3 4\r\n\r\n",
    ],
)
def test_a_vec_file_gives_the_wanted_words_that_it_has(tmp_path, saved):
    (tmp_path / "words.vec").write_bytes(saved)

    vectors = load_vectors(tmp_path / "words.vec", {"kettle", "spoon"})

    assert {word: list(vector) for word, vector in vectors.items()} == {"kettle": [1, 2]}


def test_a_bin_model_gives_vectors_even_for_unseen_words_unless_cut_short(tmp_path):
    (tmp_path / "text").write_text("\n".join(map(" ".join, sentences())))
    model = fasttext.train_unsupervised(str(tmp_path / "text"), dim=8, bucket=50, epoch=1, thread=1, verbose=0)
    model.save_model(str(tmp_path / "words.bin"))

    assert list(load_vectors(tmp_path / "words.bin", {"kettles"})["kettles"]) == list(model["kettles"])

    whole = (tmp_path / "words.bin").read_bytes()
    for size in (20, 110, len(whole) // 2):
        (tmp_path / "part.bin").write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"part\.bin"):
            load_vectors(tmp_path / "part.bin", {"kettle"})


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("missing.vec", None),
        ("words.txt", b"1 2\nkettle 1 2\n"),
        ("empty.vec", b""),
        ("headless.vec", b"kettle 1 2\n"),
        ("short.vec", b"1 2\nkettle 1\n"),
        ("letters.vec", b"1 2\nkettle 1 x\n"),
        ("nan.vec", b"1 2\nkettle 1 nan\n"),
        ("wide.vec", "1 2\nkettle 1 2\n".encode("utf-16")),
        ("other.bin", b"not a model at all"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, saved):
    if saved is not None:
        (tmp_path / name).write_bytes(saved)

    with pytest.raises(InputError, match=name):
        load_vectors(tmp_path / name, {"kettle"})
