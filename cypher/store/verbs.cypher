// The verbs of a corpus with all their properties.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)
RETURN d.seq AS doc, v.idx AS idx, v.frame AS frame, v.phrasal AS phrasal, v.lemma AS lemma, v.tok AS tok,
       v.pos AS pos, v.voice AS voice, v.stanfLabel AS stanfLabel, v.verbRels AS verbRels,
       v.sentIdx AS sentIdx, v.tokIdx AS tokIdx, v.governor AS governor, v.particle AS particle,
       v.negated AS negated, v.speaker AS speaker, v.addressee AS addressee, v.extra AS extra,
       v.predicate AS predicate, v.preposition AS preposition
