// The text of each document.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
RETURN d.name AS document, d.text AS text
