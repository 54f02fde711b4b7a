// The version of the schema that this store was written with.
MATCH (s:VerbmotifStore)
RETURN s.format AS format
