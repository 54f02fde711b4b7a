// What a concordance shows of a verb. The choice of verbs goes into the last WHERE.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb)
WHERE (true)
RETURN d.seq AS doc, v.idx AS idx, v.lemma AS lemma, v.tok AS tok, v.sentIdx AS sent_idx, v.tokIdx AS tok_idx,
       v.particle AS particle, v.predicate AS predicate
