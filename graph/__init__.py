"""The document model and the two stores that keep it. Imports cypher and support."""
