// The loads and removals of a corpus that are running, or were cut short.
// :param {corpus: 'train'}
MATCH (u:VerbmotifUnfinished) WHERE u.corpus = $corpus
RETURN DISTINCT u.task AS task
