// The twin of motifs/occurrences2.cypher. Here lists count from 1 and `collect` keeps no order, so each
// signature is sorted by its verb's idx, written in front of it in seven digits.
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(v:Verb)
WITH d.seq AS doc, list_sort(collect(lpad(CAST(v.idx AS STRING), 7, '0') + v.lemma + '.' + v.frame)) AS numbered
WITH doc, list_transform(numbered, text -> right(text, -7)) AS signatures
UNWIND range(1, $window) AS distance
UNWIND range(1, size(signatures) - distance) AS idx
WITH doc, signatures[idx] AS signature_a, signatures[idx + distance] AS signature_b, count(*) AS times
RETURN signature_a, signature_b, sum(times) AS occurrences, count(*) AS documents
