// Remove documents with all their parts.
UNWIND $ids AS id
MATCH (d:Document {id: id})
CALL (d) { MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port) DETACH DELETE p }
CALL (d) { MATCH (d)-[:HAS_VERB|HAS_MENTION]->(part:Verb|Mention) DETACH DELETE part }
DETACH DELETE d
