// The lemmas of a corpus's verbs.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)
RETURN DISTINCT v.lemma AS lemma
