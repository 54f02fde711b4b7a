// In which frames and voices does a verb occur?
// :param {corpus: 'train', verb: 'arrest'}
MATCH (d:Document)-[:HAS_VERB]->(v:Verb)
WHERE d.corpus = $corpus AND v.lemma = $verb
RETURN v.frame AS frame, coalesce(v.voice, '') AS voice, count(*) AS occurrences
ORDER BY occurrences DESC, frame, voice
