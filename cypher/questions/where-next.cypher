// At which places and organisations does the one who has a role of a verb turn up next?
// "She joined IBM" needs core ports only, and "she moved to Paris" extended ones.
// :param {corpus: 'train', verb: 'graduate', role: 'S', window: 6, limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(a:Verb)-[:HAS_PORT]->(p:Port)
      <-[e:COREF]-(q:Port)<-[:HAS_PORT]-(b:Verb)-[:HAS_PORT]->(there:Port)
WHERE d.corpus = $corpus AND a.lemma = $verb AND p.gramFct = $role AND e.distance >= 1 AND e.distance <= $window
  AND there.idx <> q.idx AND there.gramFct IN ['D', 'P'] AND there.entityType IN ['place', 'organization']
RETURN b.lemma AS verb, coalesce(there.preposition, '') AS preposition,
       coalesce(there.phrase, there.tok, '') AS place, count(*) AS links
ORDER BY links DESC, verb, preposition, place LIMIT $limit
