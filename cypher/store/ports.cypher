// The ports of a corpus with all their properties but their entities, which follow from the edges.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)-[:HAS_PORT]->(p:Port)
RETURN d.seq AS doc, p.idx AS idx, v.idx AS verb, p.role AS role, p.participant AS participant,
       p.gramFct AS gramFct, p.tok AS tok, p.lemma AS lemma, p.pos AS pos, p.ner AS ner,
       p.stanfLabel AS stanfLabel, p.tokIdx AS tokIdx, p.upos AS upos, p.number AS number,
       p.person AS person, p.gender AS gender, p.determiner AS determiner, p.possessor AS possessor,
       p.coordinated AS coordinated, p.phrase AS phrase, p.phraseStart AS phraseStart,
       p.propagated AS propagated, p.semClass AS semClass, p.extra AS extra, p.preposition AS preposition
