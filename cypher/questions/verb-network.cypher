// Which verbs hand an argument on to which?
// The columns `source` and `target` make the result an edge list for networkx or Gephi.
// :param {corpus: 'train', window: 6, limit: 200}
MATCH (d:Document)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(:Port)-[e:COREF]->(:Port)<-[:HAS_PORT]-(a:Verb)
WHERE d.corpus = $corpus AND e.distance >= 1 AND e.distance <= $window
RETURN a.lemma AS source, b.lemma AS target, count(*) AS weight
ORDER BY weight DESC, source, target LIMIT $limit
