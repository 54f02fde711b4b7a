"""The `motifs` commands. Imports cli's options, and api late."""
