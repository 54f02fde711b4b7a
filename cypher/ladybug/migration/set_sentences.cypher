// Set sentences. Here a verb is found by its key, and lists count from 1.
UNWIND $rows AS row
UNWIND range(1, size(row.sentence)) AS place
WITH row.base + place - 1 AS verb, row.sentence[place] AS sentence WHERE sentence <> ''
MATCH (v:Verb {key: verb})
SET v.sentence = sentence
