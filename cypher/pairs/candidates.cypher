// Candidate pairs: each port with each port of the $window verbs before its own, as places in the document.
// A port joins the group of its own verb as a source, and the groups of the following verbs as a target.
// :param {corpus: 'train', window: 6}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
WITH d.seq AS doc, v.idx AS verb, p.idx AS port
UNWIND range(0, $window) AS distance
WITH doc, verb + distance AS place,
     collect(CASE WHEN distance = 0 THEN port END) AS sources,
     collect(CASE WHEN distance > 0 THEN port END) AS targets
UNWIND sources AS source
UNWIND targets AS target
RETURN doc, source, target
