// Which verbs and roles bring in an entity that later verbs take up?
// :param {corpus: 'train', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)<-[e:COREF]-(:Port)
WHERE d.corpus = $corpus AND e.distance >= 1 AND NOT EXISTS { MATCH (p)-[:COREF]->(:Port) }
RETURN v.lemma AS verb, p.gramFct AS role, count(*) AS entities
ORDER BY entities DESC, verb, role LIMIT $limit
