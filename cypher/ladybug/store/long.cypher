// Of the documents with these ids and a number below $before, those with more than $most verbs.
MATCH (d:Document) WHERE d.id IN $ids AND d.seq < $before AND d.verbCount > $most
RETURN d.seq AS seq
