// What a concordance shows of a port, and what tells its kind. The choice of verbs goes into the last WHERE.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
WHERE (true)
RETURN d.seq AS doc, p.idx AS idx, v.idx AS verb, p.gramFct AS gram_fct, p.tok AS tok, p.lemma AS lemma,
       p.tokIdx AS tok_idx, CASE WHEN p.gramFct = 'P' THEN p.phrase END AS phrase, p.preposition AS preposition,
       p.pos AS pos, p.upos AS upos, p.person AS person, p.ner AS ner, p.semClass AS sem_class
