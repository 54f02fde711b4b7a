// 2-way motifs, second half: how often the two verbs are linked, in all and by roles (a's role first).
// :param {corpus: 'train', window: 6, skipParticipants: false}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE a.idx < b.idx AND b.idx - a.idx <= $window
  AND NOT ($skipParticipants AND q.participant AND p.participant)
WITH d.seq AS doc, a.idx AS idx_a, b.idx AS idx_b,
     a.lemma + '.' + a.frame AS signature_a, b.lemma + '.' + b.frame AS signature_b,
     p.gramFct + q.gramFct AS roles
WITH doc, idx_a, idx_b, signature_a, signature_b,
     max(CASE WHEN roles = 'SS' THEN 1 ELSE 0 END) AS has_SS,
     max(CASE WHEN roles = 'SD' THEN 1 ELSE 0 END) AS has_SD,
     max(CASE WHEN roles = 'SI' THEN 1 ELSE 0 END) AS has_SI,
     max(CASE WHEN roles = 'DS' THEN 1 ELSE 0 END) AS has_DS,
     max(CASE WHEN roles = 'DD' THEN 1 ELSE 0 END) AS has_DD,
     max(CASE WHEN roles = 'DI' THEN 1 ELSE 0 END) AS has_DI,
     max(CASE WHEN roles = 'IS' THEN 1 ELSE 0 END) AS has_IS,
     max(CASE WHEN roles = 'ID' THEN 1 ELSE 0 END) AS has_ID,
     max(CASE WHEN roles = 'II' THEN 1 ELSE 0 END) AS has_II
RETURN signature_a, signature_b, count(*) AS linked,
       sum(has_SS) AS links_SS, sum(has_SD) AS links_SD, sum(has_SI) AS links_SI,
       sum(has_DS) AS links_DS, sum(has_DD) AS links_DD, sum(has_DI) AS links_DI,
       sum(has_IS) AS links_IS, sum(has_ID) AS links_ID, sum(has_II) AS links_II
