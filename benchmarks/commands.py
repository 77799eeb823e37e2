"""The command line, on real exports."""

import json
import sys
from pathlib import Path

from benchmarks.measuring import EXPORTS, SHARED, Cost, fresh, median, report, run, topicbot

MONTHS = {"hubspot": "2019-05", "foc": "2020-07", "vim-jp": "2020-03"}
REPEATS = 5

_BARE_IMPORT = """
import json, sqlite3, sys, zipfile
db = sqlite3.connect(sys.argv[2])
db.execute("CREATE TABLE messages (channel, ts, user, text, thread, PRIMARY KEY (channel, ts))")
with zipfile.ZipFile(sys.argv[1]) as archive, db:
    for name in archive.namelist():
        channel, _, day = name.partition("/")
        if day:
            records = json.loads(archive.read(name))
            rows = [(channel, r["ts"], r.get("user"), r.get("text"), r.get("thread_ts")) for r in records]
            db.executemany("INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?, ?)", rows)
"""


def beside_the_peer(folder: Path, peer_python: str | None) -> None:
    for name, month in MONTHS.items():
        cut, db = folder / f"{name}-month.zip", folder / "month.db"
        run(sys.executable, SHARED / "tools" / "cut_export.py", EXPORTS / f"{name}.zip", month, cut)

        def whole_job(cut: Path = cut, db: Path = db) -> Cost:
            return topicbot("import", cut, "--db", fresh(db)) + topicbot("topics", "all", "--json", "--db", db)

        ours, comparison = median([whole_job() for _ in range(REPEATS)]), ""
        if peer_python and name != "vim-jp":  # the peer's model is English
            peer = [run(peer_python, SHARED / "tools" / "bertopic_topics.py", cut) for _ in range(2)][1]
            speed, memory = peer.seconds / ours.seconds, ours.megabytes / peer.megabytes
            comparison = f"{speed:.1f}x as fast as BERTopic ({peer}), in {memory:.2f} of its memory"
        report(f"{name} {month}, from zip to topics", ours, comparison)


def importing(folder: Path) -> None:
    for name in ("hubspot", "foc"):
        source, db = EXPORTS / f"{name}.zip", folder / "import.db"
        pairs = [
            (topicbot("import", source, "--db", fresh(db)), run(sys.executable, "-c", _BARE_IMPORT, source, fresh(db)))
            for _ in range(REPEATS)
        ]
        ours, bare = (median(list(costs)) for costs in zip(*pairs, strict=True))
        report(f"import of {name}", ours, f"{ours.seconds / bare.seconds:.1f}x a bare loop ({bare})")


def every_command(folder: Path, db: Path, label: str, month: str) -> None:
    """On an analysed store."""
    bare = median([run(sys.executable, "-c", "pass") for _ in range(REPEATS)])
    topicbot("search", "email template", "--json", "--db", db, output=folder / "hits.jsonl")
    hit = json.loads((folder / "hits.jsonl").read_text().splitlines()[0])
    for command in (
        ["--help"],
        ["status"],
        ["topics", month],
        ["discussions", month, "--json"],
        ["which", hit["permalink"]],
        ["digest", hit["channel"], month],
        ["search", "email template"],
        ["unanswered", month],
        ["catch-up", month],
        ["map", month, "--output", folder / "map.html"],
        ["backup", fresh(folder / "backup.db")],
    ):
        cost = topicbot(*command, *([] if command == ["--help"] else ["--db", db]))
        report(f"{label}: topicbot {command[0]}", cost, f"{cost.seconds / bare.seconds:.0f}x python -c pass")
