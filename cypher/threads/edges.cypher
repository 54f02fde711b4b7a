// The edges that threads follow.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)
RETURN d.seq AS doc, q.idx AS idx, p.idx AS target
