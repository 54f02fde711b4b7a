// How often a verb is linked to each later verb in each two roles, whatever their frames.
// :param {corpus: 'train', verb: 'arrest', window: 6}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(a:Verb), (b:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE a.idx < b.idx AND b.idx - a.idx <= $window AND a.lemma = $verb
WITH DISTINCT d.seq AS doc, a.idx AS idx_a, b.idx AS idx_b,
     a.lemma AS lemma_a, p.gramFct AS role_a, b.lemma AS lemma_b, q.gramFct AS role_b
RETURN lemma_a, role_a, lemma_b, role_b, count(*) AS links
