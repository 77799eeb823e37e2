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
    """Show a bar once the work has taken a moment. A log file gets a line now and then instead."""
    pause, form = (0.2, None) if sys.stderr.isatty() else (5.0, "{desc}: {n_fmt} of {total_fmt}{unit}\n")
    return tqdm(items, doing, total, leave=False, unit=f" {unit}", delay=pause, mininterval=pause, bar_format=form)


def announce(text: str) -> None:
    print(text, file=sys.stderr)
