import numpy as np
import pytest

from analysis.coherence.judge import shipped_judge
from training.coherence import agreement, fit_judge, learn_lexicon, load_examples, random_folds

TARGET = 0.81


def test_the_lexicon_tells_names_by_capitals_within_a_sentence():
    lexicon = learn_lexicon(["Rivers run to Paris, and rivers feed Paris. Rivers and rivers run once."])
    assert lexicon.name_shares(["paris", "rivers", "once"]) == pytest.approx([1, 0, np.nan], nan_ok=True)


def test_the_judge_meets_its_target_and_the_shipped_weights_are_current(shared):
    folder = shared / "data/coherence"
    examples = load_examples(folder / "wikipedia.txt.gz", sorted(folder.glob("rated-*.jsonl")))
    agrees = agreement(examples, random_folds(len(examples.ratings), seed=0))[0]
    assert min(agrees[examples.sets == name].mean() for name in set(examples.sets)) >= TARGET
    fitted = fit_judge(examples, np.ones(len(examples.ratings), bool)).full.probabilities(examples.evidence[0])
    assert shipped_judge().full.probabilities(examples.evidence[0]) == pytest.approx(fitted, abs=0.01)
