// 2-way motifs, first half: how often one signature follows another within the window, linked or not.
// Each document becomes a list, which is far cheaper than walking NEXT*1..6 from every verb.
// :param {corpus: 'train', window: 6}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
CALL (d) {
  MATCH (d)-[:HAS_VERB]->(v:Verb)
  WITH v.lemma + '.' + v.frame AS signature ORDER BY v.idx
  WITH collect(signature) AS signatures
  UNWIND range(1, $window) AS distance
  UNWIND range(0, size(signatures) - distance - 1) AS idx
  RETURN signatures[idx] AS signature_a, signatures[idx + distance] AS signature_b, count(*) AS times
}
RETURN signature_a, signature_b, sum(times) AS occurrences, count(*) AS documents
