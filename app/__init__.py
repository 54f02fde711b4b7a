"""Verb motifs in coreference graphs."""
