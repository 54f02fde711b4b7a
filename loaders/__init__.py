"""Readers that turn corpora into documents, and writers for them."""
