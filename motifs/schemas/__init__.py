"""Narrative schemas: events with shared roles. Imports cache, counting, search, statistics and the layers below."""
