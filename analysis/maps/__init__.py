"""What a map needs beyond topics: groups of them, word clouds, and a place for every circle."""
