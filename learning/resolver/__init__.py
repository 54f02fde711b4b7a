"""A model: how it is trained, saved and applied. Imports features and learners."""
