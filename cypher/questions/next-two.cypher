// Which two steps follow for the one who has a role of a verb?
// :param {corpus: 'train', verb: 'arrest', role: 'D', window: 6, limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(a:Verb)-[:HAS_PORT]->(p:Port)
      <-[e:COREF]-(q:Port)<-[f:COREF]-(r:Port)
WHERE d.corpus = $corpus AND a.lemma = $verb AND p.gramFct = $role
  AND e.distance >= 1 AND e.distance <= $window AND f.distance >= 1 AND f.distance <= $window
MATCH (b:Verb)-[:HAS_PORT]->(q), (c:Verb)-[:HAS_PORT]->(r)
RETURN b.lemma + '.' + q.gramFct AS second, c.lemma + '.' + r.gramFct AS third, count(*) AS occurrences
ORDER BY occurrences DESC, second, third LIMIT $limit
