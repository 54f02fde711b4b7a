// Remove the documents with these ids and a number below $before, with all their parts. Run in one transaction.
MATCH (d:Document) WHERE d.id IN $ids AND d.seq < $before
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port) DETACH DELETE p;
MATCH (d:Document) WHERE d.id IN $ids AND d.seq < $before MATCH (d)-[:HAS_VERB]->(v:Verb) DETACH DELETE v;
MATCH (d:Document) WHERE d.id IN $ids AND d.seq < $before MATCH (d)-[:HAS_MENTION]->(m:Mention) DETACH DELETE m;
MATCH (d:Document) WHERE d.id IN $ids AND d.seq < $before MATCH (d)-[:HAS_ENTITY]->(e:Entity) DETACH DELETE e;
MATCH (d:Document) WHERE d.id IN $ids AND d.seq < $before
MATCH (d)-[:HAS_PREDICTED_ENTITY]->(e:PredictedEntity) DETACH DELETE e;
MATCH (d:Document) WHERE d.id IN $ids AND d.seq < $before DETACH DELETE d
