// Which verbs have one entity in two of their roles?
// :param {corpus: 'train', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(:Port)-[e:COREF]->(:Port)
WHERE d.corpus = $corpus AND e.distance = 0
RETURN v.lemma AS verb, count(*) AS edges
ORDER BY edges DESC, verb LIMIT $limit
