"""How far a judge's verdicts agree with people's."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class Scores(NamedTuple):
    """Coherent is the positive class. A share of nothing is None."""

    precision: float | None
    recall: float | None
    accuracy: float
    true_negative_rate: float | None

    @classmethod
    def headers(cls) -> list[str]:
        return [field.replace("_", " ") for field in cls._fields]


def score_verdicts(verdicts: Sequence[bool], labels: Sequence[bool]) -> Scores:
    cases = Counter(zip(verdicts, labels, strict=True))
    hits, rejections = cases[True, True], cases[False, False]
    return Scores(
        precision=_share(hits, cases[True, False]),
        recall=_share(hits, cases[False, True]),
        accuracy=(hits + rejections) / max(1, len(labels)),
        true_negative_rate=_share(rejections, cases[True, False]),
    )


def _share(right: int, wrong: int) -> float | None:
    return right / (right + wrong) if right + wrong else None
