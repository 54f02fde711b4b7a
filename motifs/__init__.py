"""Motif tables: counting them, searching behind them, and their statistics. Imports loaders and below."""
