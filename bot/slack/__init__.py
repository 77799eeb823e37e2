"""The Slack app: who is asking, what they asked, and what gets posted."""
