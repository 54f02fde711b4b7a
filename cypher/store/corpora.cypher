// The names of the corpora.
MATCH (d:Document) WHERE d.verbCount IS NOT NULL
RETURN DISTINCT d.corpus AS corpus
