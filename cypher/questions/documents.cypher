// Which documents are there?
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
RETURN d.name AS document, coalesce(d.genre, '') AS genre, d.verbCount AS verbs, d.annotated AS annotated
ORDER BY document
