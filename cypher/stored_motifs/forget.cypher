// Remove the note on how a corpus's motifs were counted.
MATCH (c:MotifCount) WHERE c.corpus = $corpus AND c.version IS NOT NULL
DETACH DELETE c
