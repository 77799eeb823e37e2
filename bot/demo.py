"""The main job, on the made-up sample workspace."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.errors import InputError
from bot import sample
from bot.audience import whole_store
from bot.ingest.export import open_export
from bot.ingest.importing import import_export
from bot.map import map_html, write_map
from bot.periods import parse_period
from bot.pipeline.run import analyse
from bot.render.blocks import Block, section
from bot.render.digest import digest_of
from bot.render.text import literal
from bot.render.topics import overview_head, topic_block
from bot.render.which import which_blocks
from bot.reports.topics import overview
from bot.reports.which import which
from bot.settings import Settings
from bot.workspace import Workspace, open_workspace
from storage.channels import all_channels
from storage.facts import remember
from storage.stale import Step

TOPICS_SHOWN = 6


def run_demo(db: Path | None, map_file: Path) -> list[Block]:
    with TemporaryDirectory() as folder:
        sample.write_sample_export(Path(folder) / "export")
        # Defaults only: the settings of a real workspace, such as its retention, are not for the sample.
        with open_workspace(Settings.model_construct(db=db or Path(folder) / "demo.db")) as workspace:
            with open_export(Path(folder) / "export") as export:
                if all_channels(workspace.db).keys() - export.channels.keys():
                    raise InputError(f"{db} holds another workspace. Name a new file for the demo.")
                import_export(workspace, export)
            remember(workspace.db, "is_sample", 1)
            analyse(workspace, *Step)
            return list(_tour(workspace, map_file))


def _tour(workspace: Workspace, map_file: Path) -> Iterator[Block]:
    now, everything = datetime.now(UTC), whole_store(workspace.channels)
    month, week = parse_period(sample.SAMPLE_MONTH, now), parse_period(sample.SAMPLE_LAST_WEEK, now)
    yield section("This workspace, its people and everything they say are made up.")
    found = overview(workspace, everything, month)
    yield from overview_head(found)
    yield from (topic_block(card, found) for card in found.topic_cards(found.topics[:TOPICS_SHOWN]))
    only = [id for id, channel in workspace.channels.items() if channel.name == sample.SAMPLE_DIGEST_CHANNEL]
    in_channel = overview(workspace, everything, week, only=only, trends_at=week.end)
    yield from digest_of(in_channel, sample.SAMPLE_DIGEST_CHANNEL, UTC).blocks
    placing = which(workspace, everything, *sample.SAMPLE_MESSAGE, UTC)
    yield section("Which discussion is the message marked ▶ in?")
    yield from [section(placing)] if isinstance(placing, str) else which_blocks(placing, UTC)
    write_map(map_file, map_html(workspace, everything, month, openers_only=False))
    yield section(f"A map of the month is in {literal(str(map_file), 300)}. Open it in a browser.")
    yield section(
        "To try other commands on this workspace, keep it: `demo --db demo.db`, then `search saml --db demo.db`."
    )
