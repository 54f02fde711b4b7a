"""Verb GraphML, the one format that has verbs and ports already. Imports sources."""
