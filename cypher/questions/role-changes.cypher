// How often does an entity keep or change its role from one verb to the next?
// :param {corpus: 'train', window: 6}
MATCH (d:Document)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(q:Port)-[e:COREF]->(p:Port)
WHERE d.corpus = $corpus AND e.distance >= 1 AND e.distance <= $window
RETURN p.gramFct AS earlier_role, q.gramFct AS later_role, count(*) AS links
ORDER BY links DESC, earlier_role, later_role
