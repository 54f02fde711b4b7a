// The names of the corpora.
MATCH (d:Document) WHERE d.seq IS NOT NULL
RETURN DISTINCT d.corpus AS corpus
