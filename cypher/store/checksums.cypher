// The checksum of each document's content and predictions. Documents from a store of format 1 have none.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
RETURN d.seq AS seq, d.checksum AS checksum
