// Note that a task of several transactions has begun on a corpus.
MERGE (u:VerbmotifUnfinished {id: $id})
ON CREATE SET u.corpus = $corpus, u.task = $task
