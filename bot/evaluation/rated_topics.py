"""Reads lists of topic words, and the reference text that they are judged against."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from analysis.errors import InputError

# People rate from 1 (useless) to 3 (clearly one topic), and a mean of this much counts as coherent.
COHERENT_RATING = 2.5
# Every pair of a topic's words is compared, and nobody reads more than a few dozen.
MAX_WORDS = 100


class RatedTopic(BaseModel):
    words: list[str] = Field(min_length=1, max_length=MAX_WORDS)
    rating: float | None = Field(None, ge=1, le=3)

    @property
    def is_coherent(self) -> bool | None:
        return None if self.rating is None else self.rating >= COHERENT_RATING


def read_topics(path: Path) -> list[RatedTopic]:
    topics = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                topics.append(RatedTopic.model_validate_json(line.rstrip()))
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"].replace("line 1 ", "")])
            raise InputError(
                f'{path}, line {number}: {cause}. Each line should be like {{"words": ["a", "b"]}}.'
            ) from None
    return topics


def read_reference(path: Path) -> Iterator[str]:
    """The documents of a reference text, one a line."""
    is_empty = True
    for line in filter(str.strip, read_lines(path)):
        is_empty = False
        yield line
    if is_empty:
        raise InputError(f"The reference {path} is empty. It should hold one document a line.")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, which is compressed if its name ends in .gz."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            yield from lines
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8; a compressed file must be named .gz.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
