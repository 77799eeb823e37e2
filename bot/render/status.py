"""The bot's status."""

from datetime import tzinfo

from bot.render.blocks import Block, Reply, context, header, section
from bot.render.text import counted, dotted, literal, moment, span
from bot.reports.status import ChannelStatus, Status


def status_head(status: Status, zone: tzinfo | None) -> list[Block]:
    def when(time: float | None) -> str:
        return moment(time, zone) if time else "never"

    digests = sorted(row.next_digest for row in status.channels if row.next_digest)
    lines = [
        f"*Stored:* {counted(status.messages, 'message')} in {counted(len(status.channels), 'channel')}",
        f"*Last sync:* {when(status.last_sync)}",
        dotted(
            f"*Last analysis:* {when(status.last_analysis)}",
            f"{counted(status.awaiting_analysis, 'change')} waiting" if status.awaiting_analysis else None,
        ),
        f"*Next digest:* {when(digests[0]) if digests else 'none is scheduled'}",
        f"*Next topic summary:* {when(status.next_summary)}" if status.next_summary else None,
        f"*Missing scopes:* {', '.join(status.missing_scopes)}" if status.missing_scopes else None,
        "*Slack has revoked the bot's token.* Install the app again." if status.is_revoked else None,
    ]
    return [header("Status"), section("\n".join(filter(None, lines)))]


def channel_status(row: ChannelStatus, zone: tzinfo | None) -> Block:
    return context(
        dotted(
            f"*#{literal(row.name)}*",
            counted(row.messages, "message"),
            span(row.first, row.last, zone) if row.first and row.last else None,
            literal(row.coverage),
            f"next digest {moment(row.next_digest, zone)}" if row.next_digest else None,
            f"Slack refused the last post ({literal(row.digest_error)})" if row.digest_error else None,
        )
    )


def with_gaps(reply: Reply, gaps: str | None) -> Reply:
    return Reply(reply.text, [*reply.blocks, context(f"⚠ {literal(gaps, 400)}")]) if gaps else reply
