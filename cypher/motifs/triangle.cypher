// 3-way motifs of the shape triangle: of verbs a, b, c in text order, b is linked to a, and c to both.
// `ba` and the like hold the links between two verbs as bits, one for each pair of the $roles roles.
// `docs` has the document of each occurrence, since documents do not add up over frames.
// :param {corpus: 'train', window: 6, roles: 4}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(c:Verb)-[:HAS_PORT]->(from_cb:Port)-[:COREF]->(to_cb:Port)<-[:HAS_PORT]-(b:Verb)
WHERE b.idx < c.idx AND c.idx - b.idx <= $window
MATCH (b)-[:HAS_PORT]->(from_ba:Port)-[:COREF]->(to_ba:Port)<-[:HAS_PORT]-(a:Verb)
WHERE a.idx < b.idx AND b.idx - a.idx <= $window
  AND EXISTS {
    MATCH (c)-[:HAS_PORT]->(from_ca:Port)-[:COREF]->(to_ca:Port)<-[:HAS_PORT]-(a)
    WHERE a.idx < c.idx AND c.idx - a.idx <= $window
  }
WITH d, a, b, c, from_ba, to_ba, from_cb, to_cb
// This always matches. OPTIONAL makes LadybugDB start from the few triples found, and not from every edge.
OPTIONAL MATCH (c)-[:HAS_PORT]->(from_ca:Port)-[:COREF]->(to_ca:Port)<-[:HAS_PORT]-(a)
WHERE c.idx - a.idx <= $window
WITH d.seq AS doc, a.idx AS idx_a, b.idx AS idx_b, c.idx AS idx_c,
     a.lemma + '.' + a.frame AS signature_a, b.lemma + '.' + b.frame AS signature_b,
     c.lemma + '.' + c.frame AS signature_c,
     sum(DISTINCT 2 ^ ($roles * to_ba.role + from_ba.role)) AS ba,
     sum(DISTINCT 2 ^ ($roles * to_ca.role + from_ca.role)) AS ca,
     sum(DISTINCT 2 ^ ($roles * to_cb.role + from_cb.role)) AS cb
RETURN signature_a, signature_b, signature_c, ba, ca, cb,
       count(*) AS occurrences, collect(doc) AS docs, count(DISTINCT doc) AS documents
