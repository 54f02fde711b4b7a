"""The public functions that count and explore motifs. Imports the graph and checks of api."""
