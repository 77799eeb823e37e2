"""What the bot posts unasked: when it is due, what it says, and sending it exactly once."""
