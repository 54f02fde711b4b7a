// The entity of each port whose verb has an idx from $start to before $stop, which foretells the work of a count.
// :param {corpus: 'train', start: 0, stop: 1000000}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port) WHERE v.idx >= $start AND v.idx < $stop
RETURN d.seq AS doc, v.idx AS idx, coalesce(p.entity, -1) AS entity
