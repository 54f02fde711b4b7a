"""A module for each page. Its `show` fills the template of its name, and its `table` gives the CSV."""
