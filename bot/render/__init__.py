"""Plain functions from answers to Block Kit."""
