// 3-way motifs of the shape chain: of verbs a, b, c in text order, b is linked to a, and c to b, but c not to a.
// `ba` and the like hold the links between two verbs as bits. With the earlier verb's role first:
// SS 1, SD 2, SI 4, DS 8, DD 16, DI 32, IS 64, ID 128, II 256.
// :param {corpus: 'train', window: 6, skipParticipants: false}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE a.idx < b.idx AND b.idx - a.idx <= $window
  AND NOT ($skipParticipants AND q.participant AND p.participant)
WITH d.seq AS doc, a, b, sum(DISTINCT 2 ^ (3 * p.role + q.role)) AS ba
MATCH (c:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(b)
WHERE b.idx < c.idx AND c.idx - b.idx <= $window
  AND NOT ($skipParticipants AND q.participant AND p.participant)
WITH doc, a, b, c, ba, sum(DISTINCT 2 ^ (3 * p.role + q.role)) AS cb
WHERE NOT EXISTS {
  MATCH (c)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a)
  WHERE a.idx < c.idx AND c.idx - a.idx <= $window
    AND NOT ($skipParticipants AND q.participant AND p.participant)
}
RETURN a.lemma + '.' + a.frame AS signature_a, b.lemma + '.' + b.frame AS signature_b,
       c.lemma + '.' + c.frame AS signature_c, ba, cb,
       count(*) AS occurrences, count(DISTINCT doc) AS documents
