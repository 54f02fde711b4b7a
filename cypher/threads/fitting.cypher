// The ports that can stand for one event of a thread. That event's conditions go into the last WHERE.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
WHERE (true)
RETURN d.seq AS doc, p.idx AS idx
