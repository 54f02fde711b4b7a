// The verbs that threads run through.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)
RETURN d.seq AS doc, v.idx AS idx, v.lemma + '.' + v.frame AS signature
