// Which entities are an argument most often?
// For --min-probability, which cuts a stored entity into pieces. A piece starts at a port without an antecedent.
// :param {corpus: 'train', limit: 20}
MATCH (d:Document)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port)
WHERE d.corpus = $corpus
OPTIONAL MATCH (p)-[:COREF]->(antecedent:Port)
WITH d.name AS document, p.entity AS entity, collect(p.idx) AS places,
     collect(DISTINCT CASE WHEN antecedent.idx IS NULL THEN p.idx ELSE -1 END) AS firsts
UNWIND places AS place
UNWIND firsts AS first
WITH document, place, max(CASE WHEN first <= place THEN first ELSE -1 END) AS start
WITH document, start, count(*) AS ports
ORDER BY ports DESC, document, start LIMIT $limit
MATCH (d:Document)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(p:Port)
WHERE d.corpus = $corpus AND d.name = document AND p.idx = start
RETURN document, start AS port, coalesce(p.phrase, p.tok, '') AS first_mention, ports
ORDER BY ports DESC, document, port
