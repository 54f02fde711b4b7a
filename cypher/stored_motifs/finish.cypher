// Note that the motifs are whole, unless a change or another count has come between.
MATCH (c:MotifCount) WHERE c.corpus = $corpus AND c.run = $run
SET c.stale = NULL
