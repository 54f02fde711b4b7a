// What happens to the entity of one port, sentence by sentence?
// A port that stands alone has no Entity node.
// :param {corpus: 'train', document: 'crime-01', port: 1}
MATCH (d:Document {id: $corpus + '/' + $document})-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(start:Port {idx: $port})
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
WHERE p.entity = start.entity
OPTIONAL MATCH (d)-[:HAS_ENTITY]->(e:Entity {entity: p.entity})
RETURN p.idx AS port, coalesce(e.name, p.phrase, p.tok) AS name, coalesce(e.entityType, p.entityType) AS type,
       v.lemma AS verb, p.gramFct AS role, p.preposition AS preposition, v.sentence AS sentence
ORDER BY port
