// Which words fill a role of a verb?
// :param {corpus: 'train', verb: 'arrest', role: 'D', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
WHERE d.corpus = $corpus AND v.lemma = $verb AND p.gramFct = $role
RETURN coalesce(p.lemma, p.tok, '') AS word, count(*) AS occurrences
ORDER BY occurrences DESC, word LIMIT $limit
