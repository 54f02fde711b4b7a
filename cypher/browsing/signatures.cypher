// How many verbs have each signature. One key is twice as quick to group by as two.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(a:Verb)
RETURN a.lemma + '.' + a.frame AS signature, count(*) AS verbs
