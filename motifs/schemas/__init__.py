"""Narrative schemas: events with shared roles. Imports cache, counting, search and the layers below."""
