"""Forests, networks and calibration, on plain matrices. Imports `pairs` and `ranking`, and no feature."""
