// Mark a new store with the version of its schema.
MERGE (s:VerbmotifStore {name: 'verbmotif'})
ON CREATE SET s.format = $format, s.nextSeq = 0, s.edits = 0
