"""Scores of links and chains, with baselines and intervals. Imports the resolver."""
