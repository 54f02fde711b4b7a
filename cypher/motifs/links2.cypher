// 2-way motifs, second half: how often the two verbs are linked, and in which roles (a's role first).
// `docs` has the document of each occurrence, since documents do not add up over frames.
// :param {corpus: 'train', window: 6}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE a.idx < b.idx AND b.idx - a.idx <= $window
WITH d.seq AS doc, a.idx AS idx_a, b.idx AS idx_b,
     a.lemma + '.' + a.frame AS signature_a, b.lemma + '.' + b.frame AS signature_b,
     collect(p.gramFct + q.gramFct) AS roles
RETURN signature_a, signature_b, roles, count(*) AS linked, collect(doc) AS docs
