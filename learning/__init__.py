"""Pair features, forests, ranking and evaluation."""
