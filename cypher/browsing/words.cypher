// Each verb with its ports: just what it takes to find them in the text and to name an entity.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(a:Verb)
OPTIONAL MATCH (a)-[:HAS_PORT]->(p:Port)
RETURN d.name AS document, a.idx AS verb, a.lemma AS name, a.frame AS frame, a.tok AS verb_tok,
       a.sentIdx AS sentence, a.tokIdx AS verb_tok_idx, p.idx AS port, p.gramFct AS role, p.tok AS tok,
       p.lemma AS lemma, p.tokIdx AS tok_idx, p.preposition AS preposition, p.phrase AS phrase, p.pos AS pos,
       p.upos AS upos
