// Set predicted entities. Here a port is found by its key, and lists count from 1.
UNWIND $rows AS row
UNWIND range(1, size(row.entity)) AS place
WITH row.base + place - 1 AS port, row.base + row.entity[place] AS entity WHERE port <> entity
MATCH (p:Port {key: port})
SET p.predictedEntity = entity
