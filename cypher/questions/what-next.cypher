// What happens next to the one who has a role of a verb?
// An edge points backwards, so the next port of an entity is the source of the edge that arrives here.
// :param {corpus: 'train', verb: 'arrest', role: 'D', window: 6, limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(a:Verb)-[:HAS_PORT]->(p:Port)
      <-[e:COREF]-(q:Port)<-[:HAS_PORT]-(b:Verb)
WHERE d.corpus = $corpus AND a.lemma = $verb AND p.gramFct = $role AND e.distance >= 1 AND e.distance <= $window
RETURN b.lemma AS verb, q.gramFct AS role, count(*) AS links
ORDER BY links DESC, verb, role LIMIT $limit
