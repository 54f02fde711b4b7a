// Give these documents the id $condemned, and note a replacement by no document, which whoever opens the store finishes.
MATCH (d:Document) WHERE d.id IN $ids
SET d.id = $condemned;
MATCH (s:VerbmotifStore)
SET s.replacing = s.nextSeq
