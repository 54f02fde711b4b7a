// The edges of a corpus with all their properties. `idx` is the source port's.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(q:Port)-[e:COREF]->(p:Port)
RETURN d.seq AS doc, q.idx AS idx, p.idx AS target, e.distance AS distance, e.corefChain AS corefChain,
       e.repres AS repres, e.verbRel AS verbRel, e.isSameArg AS isSameArg, e.probability AS probability,
       e.extra AS extra
