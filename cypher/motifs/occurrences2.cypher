// 2-way motifs, first half: how often one signature follows another within the window, linked or not, where the
// earlier verb has an idx from $start to before $stop.
// Each document becomes a list, which is far cheaper than walking NEXT*1..6 from every verb. What follows is counted
// for one signature at a time, since many small groupings take a third of the time of one large one.
// :param {corpus: 'train', window: 6, start: 0, stop: 1000000}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
CALL (d) {
  MATCH (d)-[:HAS_VERB]->(v:Verb) WHERE v.idx >= $start AND v.idx < $stop + $window
  WITH v.lemma + '.' + v.frame AS signature ORDER BY v.idx
  WITH collect(signature) AS signatures
  UNWIND range(0, size(signatures[..$stop - $start]) - 1) AS idx
  // A copy, since Neo4j would count the whole list against its memory for each slice.
  RETURN signatures[idx] AS signature_a, [later IN signatures[idx + 1..idx + 1 + $window] | later] AS following
}
WITH signature_a, collect([d.seq, following]) AS uses
CALL (uses) {
  UNWIND uses AS use
  UNWIND use[1] AS signature_b
  RETURN signature_b, count(*) AS occurrences, count(DISTINCT use[0]) AS documents
}
RETURN signature_a, signature_b, occurrences, documents
