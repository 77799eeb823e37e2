"""The trained linker, and the file that it ships in: plain arrays, with no pickle and no text."""

from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from analysis.linker.lexicon import Lexicon
from analysis.linker.network import Floats, Network

SHIPPED = Path(__file__).with_name("linker.safetensors")


@dataclass(frozen=True)
class Model:
    lexicon: Lexicon
    replies: Network
    choices: Network


def save_model(model: Model, path: Path) -> None:
    arrays = {f"lexicon.{name}": array for name, array in asdict(model.lexicon).items()}
    for stage, network in (("replies", model.replies), ("choices", model.choices)):
        arrays |= {f"{stage}.weights.{depth}": array for depth, array in enumerate(network.weights)}
        arrays |= {f"{stage}.biases.{depth}": array for depth, array in enumerate(network.biases)}
    path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


@cache
def load_model(path: Path = SHIPPED) -> Model:
    arrays = load_file(path)

    def layers(prefix: str) -> tuple[Floats, ...]:
        return tuple(arrays[name] for name in sorted(arrays) if name.startswith(prefix))

    return Model(
        Lexicon(*(arrays[f"lexicon.{field.name}"] for field in fields(Lexicon))),
        *(Network(layers(f"{stage}.weights"), layers(f"{stage}.biases")) for stage in ("replies", "choices")),
    )
