// The twin of search/texts.cypher. By any property but the key, the engine unpacks other documents' texts too.
UNWIND $documents AS seq
MATCH (d:Document {key: seq})
RETURN d.seq AS doc, d.text AS text
