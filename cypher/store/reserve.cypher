// Take $count document numbers. Numbers are never reused, so a replaced document gets a new one.
MATCH (s:VerbmotifStore)
SET s.nextSeq = s.nextSeq + $count
RETURN s.nextSeq - $count AS seq
