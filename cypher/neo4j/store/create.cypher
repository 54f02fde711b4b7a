// Create whole documents. Parts are joined by their places in lists, so no node is looked up.
UNWIND $documents AS document
CREATE (d:Document)
SET d = document.properties
WITH d, document
CALL (d, document) {
  UNWIND document.Verb AS properties
  CREATE (d)-[:HAS_VERB]->(v:Verb)
  SET v = properties
  RETURN collect(v) AS verbs
}
CALL (verbs) {
  UNWIND range(1, size(verbs) - 1) AS idx
  WITH verbs[idx - 1] AS a, verbs[idx] AS b
  CREATE (a)-[:NEXT]->(b)
}
CALL (verbs, document) {
  UNWIND document.Port AS row
  WITH verbs[row[0]] AS v, row[1] AS properties
  CREATE (v)-[:HAS_PORT]->(p:Port)
  SET p = properties
  RETURN collect(p) AS ports
}
CALL (ports, document) {
  UNWIND document.COREF AS row
  WITH ports[row[0]] AS q, ports[row[1]] AS p, row[2] AS properties
  CREATE (q)-[e:COREF]->(p)
  SET e = properties
}
CALL (ports, document) {
  UNWIND document.PREDICTED AS row
  WITH ports[row[0]] AS q, ports[row[1]] AS p, row[2] AS properties
  CREATE (q)-[e:PREDICTED]->(p)
  SET e = properties
}
CALL (d, document) {
  UNWIND document.Mention AS properties
  CREATE (d)-[:HAS_MENTION]->(m:Mention)
  SET m = properties
}
