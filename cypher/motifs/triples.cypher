// 3-way motifs of every shape, whose first verb has an idx from $start to before $stop.
// Three verbs are connected if one of them, the centre, is linked to both others. So the links are matched once, and
// each verb's neighbours are paired. A triangle is found from all three centres, and each adds two of its links.
// `ba` and the like hold the links between two verbs as bits, one for each pair of the $roles roles.
// `docs` has the document of each occurrence, since documents do not add up over frames.
// :param {corpus: 'train', window: 6, roles: 4, start: 0, stop: 1000000}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-(a:Verb)
WHERE a.idx < b.idx AND b.idx - a.idx <= $window AND b.idx > $start AND b.idx < $stop + 2 * $window
WITH d.seq AS doc, a.idx AS idx_a, b.idx AS idx_b,
     a.lemma + '.' + a.frame AS signature_a, b.lemma + '.' + b.frame AS signature_b,
     sum(DISTINCT 2 ^ ($roles * p.role + q.role)) AS bits
// With this condition in the MATCH, the embedded engine would start from all the store's verbs.
WHERE idx_a >= $start
UNWIND [{idx: idx_a, signature: signature_a, neighbour: {idx: idx_b, signature: signature_b, bits: bits}},
        {idx: idx_b, signature: signature_b, neighbour: {idx: idx_a, signature: signature_a, bits: bits}}] AS centre
WITH doc, centre.idx AS idx, centre.signature AS signature, collect(centre.neighbour) AS neighbours
UNWIND neighbours AS x
UNWIND neighbours AS y
WITH doc, idx, signature, x, y WHERE x.idx < y.idx AND (idx < $stop OR x.idx < $stop)
WITH doc, CASE
  WHEN idx < x.idx THEN {idx_a: idx, idx_b: x.idx, idx_c: y.idx,
                         a: signature, b: x.signature, c: y.signature, ba: x.bits, ca: y.bits, cb: 0.0}
  WHEN idx < y.idx THEN {idx_a: x.idx, idx_b: idx, idx_c: y.idx,
                         a: x.signature, b: signature, c: y.signature, ba: x.bits, ca: 0.0, cb: y.bits}
  ELSE                  {idx_a: x.idx, idx_b: y.idx, idx_c: idx,
                         a: x.signature, b: y.signature, c: signature, ba: 0.0, ca: x.bits, cb: y.bits}
END AS triple
WITH doc, triple.idx_a AS idx_a, triple.idx_b AS idx_b, triple.idx_c AS idx_c,
     triple.a AS signature_a, triple.b AS signature_b, triple.c AS signature_c,
     max(triple.ba) AS ba, max(triple.ca) AS ca, max(triple.cb) AS cb
WITH signature_a, signature_b, signature_c, ba, ca, cb,
     count(*) AS occurrences, collect(doc) AS docs, count(DISTINCT doc) AS documents
RETURN CASE WHEN ca = 0 THEN 'chain' WHEN cb = 0 THEN 'fan_in' WHEN ba = 0 THEN 'fan_out' ELSE 'triangle' END AS shape,
       signature_a, signature_b, signature_c, ba, ca, cb, occurrences, docs, documents
