from itertools import product

import nltk
import pytest
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetICCorpusReader

from analysis.coherence.wordnet import JCN_CAP, TAXONOMY_DEPTH, Closeness, load_wordnet, wordnet_folder

PAIRS = [
    ("guitar", "violin"),
    ("car", "automobile"),
    ("geese", "sparrows"),
    ("bank", "river"),
    ("paris", "london"),
    ("churches", "idea"),
    ("stock market", "bank"),
]


class EnglishOnly(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """NLTK would download a second copy to map other languages onto."""


@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_all_six_measures_agree_with_nltk(tmp_path, monkeypatch):
    # NLTK seeks by byte offset, which the package's Windows line ends throw out.
    for path in [*(wordnet_folder() / "wordnet-3.0").iterdir(), wordnet_folder() / "wordnet_ic/ic-brown-add1.dat"]:
        (tmp_path / path.name).write_bytes(path.read_bytes().replace(b"\r\n", b"\n"))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    reader = EnglishOnly(str(tmp_path), None)
    reader._max_depth["n"] = TAXONOMY_DEPTH  # or NLTK parses every noun to find it
    information = WordNetICCorpusReader(str(tmp_path), ".*dat").ic("ic-brown-add1.dat")
    for pair in PAIRS:
        senses = list(product(*(reader.synsets(word.replace(" ", "_"), "n") for word in pair)))
        expected = Closeness(
            max(left.path_similarity(right) for left, right in senses),
            max(left.lch_similarity(right) for left, right in senses),
            max(left.wup_similarity(right) for left, right in senses),
            max(left.res_similarity(right, information) for left, right in senses),
            max(left.lin_similarity(right, information) for left, right in senses),
            min(JCN_CAP, max(left.jcn_similarity(right, information) for left, right in senses)),
        )
        assert load_wordnet().closeness(*pair)._asdict() == pytest.approx(expected._asdict()), pair


def test_wu_palmer_takes_the_deepest_shared_ancestor_where_a_sense_has_two_parents():
    # A wheeled vehicle is nine deep, three steps above a car and one above a bicycle. NLTK settles for a vehicle.
    assert load_wordnet().closeness("automobile", "bicycle").wup == pytest.approx(18 / 22)


def test_a_word_that_is_no_noun_adds_zero_to_the_mean():
    wordnet = load_wordnet()
    assert wordnet.topic_closeness(["car", "automobile", "xyzzy"]).path == pytest.approx(1 / 3)
    assert wordnet.topic_closeness(["car"]) == Closeness()
