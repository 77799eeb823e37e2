"""Trains the discussion linker."""
