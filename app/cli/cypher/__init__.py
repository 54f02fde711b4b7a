"""`query` and `shell`. Imports cli's options, and api late."""
