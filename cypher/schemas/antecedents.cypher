// Each edge with the head of its antecedent, which tells what a pronoun stands for.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(:Verb)-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)
RETURN d.seq AS doc, p.idx AS idx, coalesce(p.lemma, p.tok) AS word, p.pos AS pos, p.upos AS upos,
       p.entityType AS kind, q.idx AS source
