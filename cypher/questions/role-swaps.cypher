// Between which verbs do subject and object change places?
// :param {corpus: 'train', window: 6, limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port)-[e:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE d.corpus = $corpus AND e.distance >= 1 AND e.distance <= $window
  AND (p.gramFct + q.gramFct) IN ['SD', 'DS']
WITH d.seq AS doc, a.idx AS idx_a, b.idx AS idx_b, a.lemma AS earlier, b.lemma AS later,
     min(p.gramFct) AS one_role, max(p.gramFct) AS other_role
WHERE one_role <> other_role
RETURN earlier, later, count(*) AS occurrences
ORDER BY occurrences DESC, earlier, later LIMIT $limit
