// In which genres does a verb occur?
// :param {corpus: 'train', verb: 'arrest'}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)
WHERE d.corpus = $corpus AND v.lemma = $verb
WITH coalesce(d.genre, '') AS genre, d.seq AS doc, count(*) AS times
RETURN genre, sum(times) AS occurrences, count(*) AS documents
ORDER BY occurrences DESC, genre
