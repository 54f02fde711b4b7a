// One row for each document of a corpus.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus AND d.verbCount IS NOT NULL
RETURN d.seq AS seq, d.name AS name, d.genre AS genre, d.annotated AS annotated, d.arguments AS arguments,
       d.resolver AS resolver, d.verbCount AS verbs, d.digest AS digest, d.fingerprint AS fingerprint,
       coalesce(d.portSet, 'core') AS port_set
