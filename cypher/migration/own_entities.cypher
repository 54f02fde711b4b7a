// Make each port a predicted entity of its own. $room is the number of keys that a document has.
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port)
SET p.predictedEntity = d.seq * $room + p.idx
