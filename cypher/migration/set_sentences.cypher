// Set sentences. A row has a document's number and first key, and a value for each verb, or ''.
UNWIND range(0, size($rows) - 1) AS n
MATCH (d:Document) WHERE d.seq = $rows[n].doc AND d.verbCount IS NOT NULL
MATCH (d)-[:HAS_VERB]->(v:Verb)
SET v.sentence = nullif($rows[n].sentence[v.idx], '')
