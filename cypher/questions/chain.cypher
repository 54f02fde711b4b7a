// Through which verbs and roles does the entity of one port go?
// :param {corpus: 'train', document: 'crime-01', port: 1}
MATCH (d:Document {id: $corpus + '/' + $document})-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(start:Port {idx: $port})
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
WHERE p.entity = start.entity
OPTIONAL MATCH (p)-[:COREF]->(previous:Port)
RETURN p.idx AS port, v.sentIdx AS sentence, p.tok AS word, v.lemma AS verb, p.gramFct AS role,
       previous.gramFct AS previous_role
ORDER BY port
