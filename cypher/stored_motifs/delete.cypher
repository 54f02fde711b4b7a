// Remove some of a corpus's Motif nodes.
MATCH (m:Motif) WHERE m.corpus = $corpus AND m.roleA IS NOT NULL
WITH m LIMIT $limit
DETACH DELETE m
