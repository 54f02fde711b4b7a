"""Exact counts, in Cypher and in NumPy, and their merging. Imports the settings, columns and table."""
