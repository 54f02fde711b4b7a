"""Quick views of one verb or one document, which read only what they show. It builds on `search` and `counting`."""
