// Note that these tasks are finished.
MATCH (u:VerbmotifUnfinished) WHERE u.corpus = $corpus AND u.task IN $tasks
DELETE u
