// The edges that leave some verbs, whose choice goes into the last WHERE.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(q:Port)-[e:COREF]->(p:Port)
WHERE (true)
RETURN d.seq AS doc, q.idx AS idx, p.idx AS target, e.probability AS probability
