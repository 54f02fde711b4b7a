// How many verbs back is the antecedent of a verb's argument?
// :param {corpus: 'train', verb: 'arrest', role: 'D', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(q:Port)-[e:COREF]->(:Port)
WHERE d.corpus = $corpus AND v.lemma = $verb AND q.gramFct = $role
RETURN e.distance AS distance, count(*) AS edges
ORDER BY distance LIMIT $limit
