// How many verbs and ports a corpus has.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)
OPTIONAL MATCH (v)-[:HAS_PORT]->(p:Port)
WITH d.seq AS seq, v.idx AS idx, count(p.idx) AS ports
RETURN count(*) AS verbs, sum(ports) AS ports
