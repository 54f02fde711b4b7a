// How many documents a corpus has, and the sum of their numbers.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.verbCount IS NOT NULL
RETURN count(*) AS documents, sum(d.seq) AS numbers
