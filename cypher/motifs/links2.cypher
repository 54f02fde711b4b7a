// 2-way motifs, second half: how often the two verbs are linked, where b has an idx from $start to before $stop.
// `links` has a number for each link: a's role times the number of $roles, plus b's role.
// `docs` has the document of each occurrence, since documents do not add up over frames.
// :param {corpus: 'train', window: 6, roles: 4, start: 0, stop: 1000000}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE a.idx < b.idx AND b.idx - a.idx <= $window AND b.idx >= $start AND b.idx < $stop
WITH d.seq AS doc, a.idx AS idx_a, b.idx AS idx_b,
     a.lemma + '.' + a.frame AS signature_a, b.lemma + '.' + b.frame AS signature_b,
     collect($roles * p.role + q.role) AS links
RETURN signature_a, signature_b, links, count(*) AS linked, collect(doc) AS docs
