// Through which verbs and roles does the entity of one port go?
// For --min-probability, which cuts a stored entity into pieces. A piece starts at a port without an antecedent.
// :param {corpus: 'train', document: 'crime-01', port: 1}
MATCH (d:Document {id: $corpus + '/' + $document})-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(start:Port {idx: $port})
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(q:Port)
WHERE q.entity = start.entity
OPTIONAL MATCH (q)-[:COREF]->(antecedent:Port)
WITH d, start.entity AS entity,
     max(CASE WHEN antecedent.idx IS NULL AND q.idx <= $port THEN q.idx ELSE 0 END) AS first,
     min(CASE WHEN antecedent.idx IS NULL AND q.idx > $port THEN q.idx ELSE 2147483647 END) AS beyond
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
WHERE p.entity = entity AND p.idx >= first AND p.idx < beyond
OPTIONAL MATCH (p)-[:COREF]->(previous:Port)
RETURN p.idx AS port, v.sentIdx AS sentence, p.tok AS word, v.lemma AS verb, p.gramFct AS role,
       previous.gramFct AS previous_role
ORDER BY port
