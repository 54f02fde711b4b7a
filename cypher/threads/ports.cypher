// The ports that threads run through. The port filters become the value of `fits`.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
RETURN d.seq AS doc, p.idx AS idx, v.idx AS verb, p.role AS role, p.participant AS participant, (true) AS fits
