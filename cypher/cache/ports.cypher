// All that counting and searching ask of a port.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
RETURN d.seq AS doc, p.idx AS idx, v.idx AS verb, p.role AS role, p.gramFct AS gramFct, p.participant AS participant,
       p.entityType AS entityType, p.animacy AS animacy, p.preposition AS preposition
