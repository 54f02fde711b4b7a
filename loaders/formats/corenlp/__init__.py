"""CoreNLP's XML and JSON, and Annotated Gigaword. Imports sources and syntax."""
