// Create whole documents. Parts are joined by their places in lists, so no node is looked up.
// A part is a list: its values, and last the places of what it is joined to. The store fills in each `{}` as
// `{idx: part[0], ...}`, which is far quicker to send and to create than a map.
// Rows carry a document's place and not the document, which Neo4j would count against its memory again and again.
UNWIND range(0, size($documents) - 1) AS n
CALL (n) {
  UNWIND $documents[n].Document AS part
  CREATE (d:Document {})
  RETURN d
}
CALL (d, n) {
  UNWIND $documents[n].Verb AS part
  CREATE (d)-[:HAS_VERB]->(v:Verb {})
  RETURN collect(v) AS verbs
}
CALL (verbs) {
  UNWIND range(1, size(verbs) - 1) AS i
  WITH verbs[i - 1] AS a, verbs[i] AS b
  CREATE (a)-[:NEXT]->(b)
}
CALL (verbs, n) {
  UNWIND $documents[n].Port AS part
  WITH verbs[part[-1]] AS v, part
  CREATE (v)-[:HAS_PORT]->(p:Port {})
  RETURN collect(p) AS ports
}
CALL (ports, n) {
  UNWIND $documents[n].COREF AS part
  WITH ports[part[-2]] AS q, ports[part[-1]] AS p, part
  CREATE (q)-[:COREF {}]->(p)
}
CALL (ports, n) {
  UNWIND $documents[n].PREDICTED AS part
  WITH ports[part[-2]] AS q, ports[part[-1]] AS p, part
  CREATE (q)-[:PREDICTED {}]->(p)
}
CALL (d, n) {
  UNWIND $documents[n].Mention AS part
  CREATE (d)-[:HAS_MENTION]->(:Mention {})
}
CALL (d, n) {
  UNWIND $documents[n].Entity AS part
  CREATE (d)-[:HAS_ENTITY]->(:Entity {})
}
CALL (d, n) {
  UNWIND $documents[n].PredictedEntity AS part
  CREATE (d)-[:HAS_PREDICTED_ENTITY]->(:PredictedEntity {})
}
