// What does one document look like as a graph?
// Neo4j Browser draws the result, and `verbmotif.query_network` turns it into a networkx graph.
// :param {corpus: 'train', document: 'crime-01'}
MATCH (d:Document {id: $corpus + '/' + $document})-[:HAS_VERB]->(verb:Verb)
OPTIONAL MATCH (verb)-[has_port:HAS_PORT]->(port:Port)
OPTIONAL MATCH (port)-[edge:COREF]->(:Port)
RETURN verb, has_port, port, edge
ORDER BY verb.idx, port.idx
