"""The SQLite store, and the only SQL. Functions take and return the types of `analysis.model`."""
