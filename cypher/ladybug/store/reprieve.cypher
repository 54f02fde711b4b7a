// Give the documents from number $first on their own ids, in place of the condemned one.
MATCH (d:Document) WHERE d.seq >= $first
SET d.id = d.corpus + '/' + d.name
