"""Times whole processes, and prints what was found beside what it is compared with."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
EXPORTS = SHARED / "data" / "exports"

# A child's peak memory starts from its parent's, so a small go-between runs it.
_GO_BETWEEN = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "wb"), check=True)
print(json.dumps([time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024]))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __add__(self, later: "Cost") -> "Cost":
        return Cost(self.seconds + later.seconds, max(self.megabytes, later.megabytes))

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def run(*command: object, output: object = "/dev/null") -> Cost:
    result = subprocess.run(
        [sys.executable, "-c", _GO_BETWEEN, str(output), *map(str, command)], capture_output=True, text=True
    )
    if result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stderr[-2000:]}")
    return Cost(*json.loads(result.stdout))


def topicbot(*arguments: object, output: object = "/dev/null") -> Cost:
    return run(sys.executable, "-m", "bot", *arguments, output=output)


def median(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def fresh(db: Path) -> Path:
    for file in db.parent.glob(f"{db.name}*"):
        file.unlink()
    return db


def report(work: str, found: object, comparison: str = "") -> None:
    print(f"{work:<58} {found!s:<26} {comparison}", flush=True)
