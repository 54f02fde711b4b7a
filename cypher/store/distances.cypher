// How many edges span each distance.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(:Port)-[e:COREF]->(:Port)
RETURN e.distance AS distance, count(*) AS edges
