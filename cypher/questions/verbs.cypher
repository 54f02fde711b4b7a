// Which verbs are the most frequent?
// :param {corpus: 'train', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)
WHERE d.corpus = $corpus
WITH v.lemma AS verb, d.seq AS doc, count(*) AS times
RETURN verb, sum(times) AS occurrences, count(*) AS documents
ORDER BY occurrences DESC, verb LIMIT $limit
