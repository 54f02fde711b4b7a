// Remove the Entity nodes that an earlier migration has left.
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_ENTITY]->(e:Entity)
DETACH DELETE e
