"""Groups discussions into lasting topics."""
