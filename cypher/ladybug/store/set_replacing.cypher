// Note that the documents from number $first on have older versions which are yet to go. -1 says that none has.
MATCH (s:VerbmotifStore)
SET s.replacing = $first
