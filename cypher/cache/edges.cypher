// The edges. The target's entity tells whether a query has drawn one into another document.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(q:Port)-[e:COREF]->(p:Port)
RETURN d.seq AS doc, q.idx AS idx, p.idx AS target, p.entity AS entity, e.probability AS probability
