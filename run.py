#!/usr/bin/env python3
"""Sets up `.venv` when needed, then runs a topicbot command in it. It needs only Python.

python3 run.py demo          any topicbot command
python3 run.py test          the tests; further arguments go to pytest
python3 run.py lint          ruff and mypy
python3 run.py benchmark     the timings
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The tests mostly wait for sockets and processes, so more of them run at once than a small machine has cores.
DEVELOPER_TASKS = {
    "test": [["pytest", "-n", "3", "--dist", "worksteal"]],
    "lint": [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"]],
    "benchmark": [["benchmarks"]],
}


def install(extras):
    """Once for each state of the pinned versions."""
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    stamp = VENV / f"installed{extras}-{wanted.hexdigest()[:12]}"
    if not stamp.exists():
        print("Setting up .venv, which takes a minute or two the first time…", file=sys.stderr)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        pip = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", f".{extras}"]
        if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
            sys.exit("The packages could not be installed; pip's reason is above.")
        stamp.touch()


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("topicbot needs Python 3.11 or later.")
    if arguments and arguments[0] in DEVELOPER_TASKS:
        install("[dev]")
        steps = DEVELOPER_TASKS[arguments[0]]
        sys.exit(max(subprocess.call([PYTHON, "-m", *step, *arguments[1:]], cwd=ROOT) for step in steps))
    install("")
    command = [str(PYTHON), "-m", "bot", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)  # in place of this process, so that signals reach the bot


if __name__ == "__main__":
    main(sys.argv[1:])
