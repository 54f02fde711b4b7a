// Note that a user's query is about to change the store.
MATCH (s:VerbmotifStore)
SET s.edits = coalesce(s.edits, 0) + 1
