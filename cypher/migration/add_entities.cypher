// Add Entity nodes. MERGE, because two programs may migrate one server at once.
UNWIND $rows AS row
MATCH (d:Document) WHERE d.seq = row.doc AND d.verbCount IS NOT NULL
MERGE (d)-[:HAS_ENTITY]->(e:Entity {entity: row.entity})
SET e.idx = row.idx, e.name = nullif(row.name, ''), e.entityType = nullif(row.kind, ''), e.events = row.events
