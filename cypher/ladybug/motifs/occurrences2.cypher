// The twin of motifs/occurrences2.cypher. This engine groups by one number far faster than by two texts, so each
// signature gets the number that signatures.cypher lists, and two numbers are packed into one. Here lists count from 1
// and `collect` keeps no order, so a document is sorted by its verbs' idx, packed in front of their numbers.
// Sorted lists in place of the grouping, scans by key, joins in stages and one thread a query are no faster.
// On Neo4j, numbers do not help.
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[has:HAS_VERB]->(v:Verb) HINT (d JOIN has) JOIN v
WITH d, v WHERE v.idx >= $start AND v.idx < $stop + $window
WITH v.lemma + '.' + v.frame AS signature, min(offset(id(v))) AS number, collect(d.seq * 16777216 + v.idx) AS places
UNWIND places AS place
WITH place / 16777216 AS doc, list_sort(collect(place % 16777216 * 4294967296 + number)) AS placed
WITH doc, list_transform(placed, both -> both % 4294967296) AS numbers
UNWIND range(1, $window) AS distance
UNWIND range(1, CASE WHEN size(numbers) - distance < $stop - $start THEN size(numbers) - distance ELSE $stop - $start END)
  AS idx
WITH numbers[idx] * 4294967296 + numbers[idx + distance] AS pair, collect(doc) AS docs
RETURN pair / 4294967296 AS number_a, pair % 4294967296 AS number_b,
       size(docs) AS occurrences, list_unique(docs) AS documents
