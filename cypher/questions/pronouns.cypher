// After which role, and at which distance, is an entity taken up by a pronoun?
// I, you and we are left out, since they are pronouns wherever they stand.
// :param {corpus: 'train', window: 6}
MATCH (d:Document)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(q:Port)-[e:COREF]->(p:Port)
WHERE d.corpus = $corpus AND e.distance >= 1 AND e.distance <= $window AND NOT q.participant
RETURN p.gramFct AS earlier_role, e.distance AS distance, count(*) AS links,
       sum(CASE WHEN coalesce(q.pos, '') = 'PRP' OR coalesce(q.upos, '') = 'PRON' THEN 1 ELSE 0 END) AS pronouns
ORDER BY earlier_role, distance
