"""The document model, the two stores and the local Neo4j server."""
