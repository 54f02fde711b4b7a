// The documents of a corpus with all their properties.
// :param {corpus: 'train'}
MATCH (d:Document) WHERE d.corpus = $corpus
RETURN d.seq AS doc, d.name AS docId, d.annotated AS annotated, d.genre AS genre, d.text AS text,
       d.arguments AS arguments, d.resolver AS resolver, d.extra AS extra, d.trees AS trees,
       coalesce(d.portSet, 'core') AS portSet
