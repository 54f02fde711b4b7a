// The columns of each document that the model has no property for, as JSON.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
RETURN d.seq AS seq, d.extra AS extra
