// Remove the first $most parts of one kind from the document $seq. Its ports must be gone.
MATCH (d:Document)-[:HAS_VERB]->(part:Verb) WHERE d.seq = $seq
WITH part LIMIT $most
DETACH DELETE part
RETURN count(*) AS removed
