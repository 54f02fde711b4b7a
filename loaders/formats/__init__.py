"""A module or folder for each format, reader beside writer. Imports sources and syntax."""
