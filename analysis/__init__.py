"""Pure functions from messages to discussions and topics. Nothing here knows of Slack or SQL."""
