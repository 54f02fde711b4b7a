// Remove documents with all their parts. Run these in one transaction.
MATCH (d:Document) WHERE d.id IN $ids MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port) DETACH DELETE p;
MATCH (d:Document) WHERE d.id IN $ids MATCH (d)-[:HAS_VERB]->(v:Verb) DETACH DELETE v;
MATCH (d:Document) WHERE d.id IN $ids MATCH (d)-[:HAS_MENTION]->(m:Mention) DETACH DELETE m;
MATCH (d:Document) WHERE d.id IN $ids DETACH DELETE d
