"""Times every feature through the interface that people use."""

import compileall
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import commands, growth, in_slack
from benchmarks.measuring import EXPORTS, ROOT, fresh, topicbot

PARTS = ("peer", "import", "messages", "growth", "commands", "slack", "live")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--peer-python", metavar="PYTHON", help="A Python that has BERTopic installed, to time it as well.")
@click.option("--largest", default=1_000_000, show_default=True, help="Messages in the largest workspace.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep and reuse the workspaces here.")
def benchmark(parts: tuple[str, ...], peer_python: str | None, largest: int, keep: Path | None) -> None:
    """Run PARTS, or all of them."""
    if not EXPORTS.is_dir():
        raise click.UsageError(f"The public exports are not in {EXPORTS}.")
    for package in ("analysis", "bot", "storage"):
        compileall.compile_dir(ROOT / package, quiet=1)  # as installing does
    parts, sizes = parts or PARTS, [size for size in (10_000, 100_000) if size < largest] + [largest]
    with TemporaryDirectory() as scratch:
        folder = (keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        stores = {f"{size:,} messages": (folder / f"{size}.zip", folder / f"{size}.db") for size in (sizes[0], largest)}
        if "peer" in parts:
            commands.beside_the_peer(folder, peer_python)
        if "import" in parts:
            commands.importing(folder)
        if "messages" in parts:
            growth.long_messages()
        needs_stores = {"commands", "slack", "live"} & set(parts) and not all(db.exists() for _, db in stores.values())
        if "growth" in parts or needs_stores:
            growth.growing(folder, sizes)
        if "commands" in parts:
            topicbot("import", EXPORTS / "hubspot.zip", "--db", fresh(folder / "hubspot.db"))
            topicbot("topics", "all", "--json", "--db", folder / "hubspot.db")
            commands.every_command(folder, folder / "hubspot.db", "hubspot", "2019-05")
        for label, (export, db) in stores.items():
            if "commands" in parts:
                commands.every_command(folder, db, label, "25d")  # a map holds at most 100,000 messages
            if "slack" in parts:
                in_slack.answering(folder, export, db, label)
            if "live" in parts:
                in_slack.live_events(folder, export, db, label)


if __name__ == "__main__":
    benchmark()
