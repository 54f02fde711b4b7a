// Remove documents with all their parts. Someone else's Document may have the same id, but has no verbCount.
UNWIND $ids AS id
MATCH (d:Document {id: id}) WHERE d.verbCount IS NOT NULL
CALL (d) { MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port) DETACH DELETE p }
CALL (d) { MATCH (d)-[:HAS_VERB|HAS_MENTION]->(part:Verb|Mention) DETACH DELETE part }
CALL (d) { MATCH (d)-[:HAS_ENTITY|HAS_PREDICTED_ENTITY]->(e:Entity|PredictedEntity) DETACH DELETE e }
DETACH DELETE d
