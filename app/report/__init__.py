"""Pages that are one HTML file each and need no network: the report on a corpus, and a document's picture."""
