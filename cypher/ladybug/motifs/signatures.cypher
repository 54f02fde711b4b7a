// The numbers by which occurrences2.cypher names the signatures: each has the place in the store of its first verb.
// Without the hint, the engine looks up the verbs one by one. With the WHERE in the MATCH, it reads all the store's.
MATCH (d:Document) WHERE d.corpus = $corpus AND d.annotated
MATCH (d)-[has:HAS_VERB]->(v:Verb) HINT (d JOIN has) JOIN v
WITH v WHERE v.idx >= $start AND v.idx < $stop + $window
RETURN v.lemma + '.' + v.frame AS signature, min(offset(id(v))) AS number
