"""Progress bars, on standard error."""

import sys
import threading
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

# Its own lock is a system semaphore, which the analysis would leak each time that it is stopped.
tqdm.set_lock(threading.RLock())


def progress(items: Iterable[Item], doing: str, unit: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar once the work has taken a moment. A log file gets it later and more rarely than a terminal."""
    patience = 0.2 if sys.stderr.isatty() else 5.0
    return tqdm(items, desc=doing, unit=f" {unit}", total=total, leave=False, delay=patience, mininterval=patience)


def announce(text: str) -> None:
    print(text, file=sys.stderr)
