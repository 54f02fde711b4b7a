"""From files to documents and into a store, and back to files. Imports graph and below."""
