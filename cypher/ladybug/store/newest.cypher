// The ids of the documents from number $first on.
MATCH (d:Document) WHERE d.seq >= $first
RETURN d.id AS id
