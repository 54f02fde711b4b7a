// How many Motif nodes a corpus has. Someone else's Motif has no roleA.
// :param {corpus: 'train'}
MATCH (m:Motif) WHERE m.corpus = $corpus AND m.roleA IS NOT NULL
RETURN count(*) AS motifs
