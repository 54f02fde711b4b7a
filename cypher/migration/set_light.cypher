// Mark light uses. A row has a document's number and first key, and a value for each verb.
UNWIND $rows AS row
MATCH (d:Document) WHERE d.seq = row.doc AND d.verbCount IS NOT NULL
MATCH (d)-[:HAS_VERB]->(v:Verb)
SET v.light = row.light[v.idx]
