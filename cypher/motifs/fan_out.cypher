// 3-way motifs of the shape fan_out: of verbs a, b, c in text order, c is linked to both a and b, but b not to a.
// `ba` and the like hold the links between two verbs as bits. With the earlier verb's role first:
// SS 1, SD 2, SI 4, DS 8, DD 16, DI 32, IS 64, ID 128, II 256.
// :param {corpus: 'train', window: 6, skipParticipants: false}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(c:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(b:Verb)
WHERE b.idx < c.idx AND c.idx - b.idx <= $window
  AND NOT ($skipParticipants AND q.participant AND p.participant)
WITH d.seq AS doc, b, c, sum(DISTINCT 2 ^ (3 * p.role + q.role)) AS cb
MATCH (c)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE a.idx < b.idx AND c.idx - a.idx <= $window
  AND NOT ($skipParticipants AND q.participant AND p.participant)
WITH doc, a, b, c, cb, sum(DISTINCT 2 ^ (3 * p.role + q.role)) AS ca
WHERE NOT EXISTS {
  MATCH (b)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a)
  WHERE a.idx < b.idx AND b.idx - a.idx <= $window
    AND NOT ($skipParticipants AND q.participant AND p.participant)
}
RETURN a.lemma + '.' + a.frame AS signature_a, b.lemma + '.' + b.frame AS signature_b,
       c.lemma + '.' + c.frame AS signature_c, ca, cb,
       count(*) AS occurrences, count(DISTINCT doc) AS documents
