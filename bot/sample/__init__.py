"""A made-up workspace for the demo and the tests: four weeks at Tidewell, which sells booking software to studios.

The company, its people, its customers and every message are invented.
"""

from bot.sample.export import write_sample_export
from bot.sample.transcript import channel_id, timestamp

SAMPLE_MONTH = "2026-06"
SAMPLE_LAST_WEEK = "2026-06-22..2026-06-28"
SAMPLE_DIGEST_CHANNEL = "engineering"
# Outside any thread, between the messages of another conversation.
SAMPLE_MESSAGE = (channel_id("engineering"), timestamp("2026-06-02", "10:15"))

__all__ = ["SAMPLE_DIGEST_CHANNEL", "SAMPLE_LAST_WEEK", "SAMPLE_MESSAGE", "SAMPLE_MONTH", "write_sample_export"]
