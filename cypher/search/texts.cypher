// The texts of some documents.
// :param {documents: [0, 1]}
UNWIND $documents AS seq
MATCH (d:Document {seq: seq}) WHERE d.verbCount IS NOT NULL
RETURN d.seq AS doc, d.text AS text
