// One row if a replacement is half done.
MATCH (s:VerbmotifStore) WHERE s.replacing >= 0
RETURN s.replacing AS first
