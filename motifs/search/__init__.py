"""The motif notation, occurrences in their sentences, and the named queries. Imports counting."""
