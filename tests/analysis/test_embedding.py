import numpy as np
import pytest

from analysis.embedding import token_sums, word_sums


@pytest.mark.parametrize("words", [[], ["table"], ["kubernetes", "a", "c++", "naïve", "補完", "table", "table"]])
def test_words_embed_as_they_do_in_a_text(words):
    np.testing.assert_allclose(word_sums(words), token_sums(words), atol=1e-5)
