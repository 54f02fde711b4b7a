// 2-way motifs, first half: how often one signature follows another within the window, linked or not.
// Each verb joins the group of every place up to $window before it. A group then holds one verb and its
// followers, which is far cheaper than walking NEXT*1..6 from every verb.
// :param {corpus: 'train', window: 6}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(v:Verb)
WITH d.seq AS doc, v.idx AS idx, v.lemma + '.' + v.frame AS signature
UNWIND range(0, $window) AS distance
WITH doc, idx - distance AS place,
     min(CASE WHEN distance = 0 THEN signature END) AS signature_a,
     collect(CASE WHEN distance > 0 THEN signature END) AS followers
WHERE place >= 0
UNWIND followers AS signature_b
WITH signature_a, signature_b, doc, count(*) AS times
RETURN signature_a, signature_b, sum(times) AS occurrences, count(*) AS documents
