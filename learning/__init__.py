"""Candidate pairs, and all that is learnt from them. Imports motifs and below."""
