// Which entities are an argument most often?
// Give `document` and `port` to the query `chain` to follow one of them.
// :param {corpus: 'train', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
WHERE d.corpus = $corpus
WITH d.name AS document, p.entity AS entity, count(*) AS ports, min(p.idx) AS start
ORDER BY ports DESC, document, start LIMIT $limit
MATCH (d:Document)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port)
WHERE d.corpus = $corpus AND d.name = document AND p.idx = start
RETURN document, start AS port, coalesce(p.phrase, p.tok, '') AS first_mention, ports
ORDER BY ports DESC, document, port
