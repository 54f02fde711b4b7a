// Note why the motifs of a corpus no longer hold. A count that is storing its own stops.
MATCH (c:MotifCount) WHERE c.corpus = $corpus
SET c.stale = $stale, c.run = -1
