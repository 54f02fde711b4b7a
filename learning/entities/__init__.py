"""Entities through a whole document: the tree's mentions, and the joining of chains. Imports `features`."""
