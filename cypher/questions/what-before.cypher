// What happened last to the one who has a role of a verb?
// :param {corpus: 'train', verb: 'arrest', role: 'D', window: 6, limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port)
      -[e:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE d.corpus = $corpus AND b.lemma = $verb AND q.gramFct = $role AND e.distance >= 1 AND e.distance <= $window
RETURN a.lemma AS verb, p.gramFct AS role, count(*) AS links
ORDER BY links DESC, verb, role LIMIT $limit
