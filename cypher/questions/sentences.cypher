// In which sentences does a verb occur?
// :param {corpus: 'train', verb: 'arrest', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)
WHERE d.corpus = $corpus AND v.lemma = $verb
RETURN d.name AS document, v.idx AS idx, v.sentence AS sentence
ORDER BY document, idx LIMIT $limit
