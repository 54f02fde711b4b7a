// Set predicted entities. A row has a document's number and first key, and the first port of each port's entity.
UNWIND $rows AS row
MATCH (d:Document) WHERE d.seq = row.doc AND d.verbCount IS NOT NULL
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port) WHERE p.idx < size(row.entity)
SET p.predictedEntity = row.base + row.entity[p.idx]
