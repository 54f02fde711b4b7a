// Where has a model joined two different entities, and how sure was it?
// :param {corpus: 'dev', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port)-[e:PREDICTED]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE d.corpus = $corpus AND d.annotated AND p.entity <> q.entity
RETURN d.name AS document, q.idx AS port, a.lemma AS earlier_verb, p.tok AS earlier_word,
       b.lemma AS later_verb, q.tok AS later_word, e.probability AS probability
ORDER BY probability DESC, document, port LIMIT $limit
