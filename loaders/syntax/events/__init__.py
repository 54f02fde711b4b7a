"""What a sentence says has happened: lemmas, shared arguments, negation and modality. Imports `trees`, `arguments`
and `english`. The word lists are model-written.
"""
