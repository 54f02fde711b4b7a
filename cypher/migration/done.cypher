// Note that the store is up to date.
MATCH (s:VerbmotifStore)
SET s.format = $format
