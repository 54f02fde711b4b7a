// Mark light uses. Here a verb is found by its key, and lists count from 1.
UNWIND $rows AS row
UNWIND range(1, size(row.light)) AS place
WITH row.base + place - 1 AS verb, row.light[place] AS light
MATCH (v:Verb {key: verb})
SET v.light = light
