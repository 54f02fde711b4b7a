// Set entity types and animacy. Here a port is found by its key, and lists count from 1.
UNWIND $rows AS row
UNWIND range(1, size(row.kind)) AS place
WITH row.base + place - 1 AS port, row.kind[place] AS kind, row.animacy[place] AS animacy WHERE animacy <> ''
MATCH (p:Port {key: port})
SET p.entityType = nullif(kind, ''), p.animacy = animacy
