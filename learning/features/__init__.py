"""The feature sets of a pair of ports. Imports `pairs` and `recipes`, and no learner."""
