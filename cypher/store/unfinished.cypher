// The loads and removals that are running, or were cut short.
MATCH (u:VerbmotifUnfinished)
RETURN DISTINCT u.corpus AS corpus, u.task AS task
