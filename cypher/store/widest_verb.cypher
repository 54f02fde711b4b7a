// The most ports that one verb has.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(:Port)
WITH d.seq AS doc, v.idx AS idx, count(*) AS ports
RETURN max(ports) AS ports
