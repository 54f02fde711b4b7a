// The mentions of a corpus with all their properties.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_MENTION]->(m:Mention)
RETURN d.seq AS doc, m.idx AS idx, m.corefChain AS corefChain, m.sentIdx AS sentIdx, m.tokIdx AS tokIdx,
       m.spanStart AS spanStart, m.spanEnd AS spanEnd, m.phrase AS phrase, m.tok AS tok, m.lemma AS lemma,
       m.pos AS pos, m.upos AS upos, m.ner AS ner, m.stanfLabel AS stanfLabel, m.number AS number,
       m.person AS person, m.gender AS gender, m.semClass AS semClass, m.isArgument AS isArgument
