"""What both engines share: documents as tables, a store's duties, a corpus in it. Imports the document model."""
