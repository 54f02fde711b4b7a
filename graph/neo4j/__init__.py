"""The Neo4j store, the local server and its offline importer. Imports graph.store."""
