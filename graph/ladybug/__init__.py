"""The embedded store, a LadybugDB file. Imports graph.store."""
