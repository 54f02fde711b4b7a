"""Threads: one entity's runs of events, counted and found by one matcher. Imports counting and search."""
