// How many of users' queries may have changed the store. Null if that was not counted from the start.
MATCH (s:VerbmotifStore)
RETURN s.edits AS edits
