// All that counting and searching ask of a verb.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)
RETURN d.seq AS doc, v.idx AS idx, v.lemma AS lemma, v.phrasal AS phrasal, v.preposition AS preposition,
       v.frame AS frame, v.voice AS voice, v.negated AS negated, v.light AS light
