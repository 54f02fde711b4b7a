// Set entity types and animacy. A row has a document's number and first key, and values for each port, or ''.
UNWIND $rows AS row
MATCH (d:Document) WHERE d.seq = row.doc AND d.verbCount IS NOT NULL
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port)
SET p.entityType = nullif(row.kind[p.idx], ''), p.animacy = nullif(row.animacy[p.idx], '')
