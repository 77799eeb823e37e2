"""The three routes by which messages arrive: exports, history and live events."""
