// Create whole documents. Parts are joined by their places in lists, so no node is looked up.
// Rows carry places and not the parts themselves, which Neo4j would count against its memory again and again.
UNWIND range(0, size($documents) - 1) AS n
CREATE (d:Document)
SET d = $documents[n].properties
WITH d, n
CALL (d, n) {
  UNWIND range(0, size($documents[n].Verb) - 1) AS i
  CREATE (d)-[:HAS_VERB]->(v:Verb)
  SET v = $documents[n].Verb[i]
  RETURN collect(v) AS verbs
}
CALL (verbs) {
  UNWIND range(1, size(verbs) - 1) AS i
  WITH verbs[i - 1] AS a, verbs[i] AS b
  CREATE (a)-[:NEXT]->(b)
}
CALL (verbs, n) {
  UNWIND range(0, size($documents[n].Port) - 1) AS i
  WITH verbs[$documents[n].Port[i][0]] AS v, n, i
  CREATE (v)-[:HAS_PORT]->(p:Port)
  SET p = $documents[n].Port[i][1]
  RETURN collect(p) AS ports
}
CALL (ports, n) {
  UNWIND range(0, size($documents[n].COREF) - 1) AS i
  WITH ports[$documents[n].COREF[i][0]] AS q, ports[$documents[n].COREF[i][1]] AS p, n, i
  CREATE (q)-[e:COREF]->(p)
  SET e = $documents[n].COREF[i][2]
}
CALL (ports, n) {
  UNWIND range(0, size($documents[n].PREDICTED) - 1) AS i
  WITH ports[$documents[n].PREDICTED[i][0]] AS q, ports[$documents[n].PREDICTED[i][1]] AS p, n, i
  CREATE (q)-[e:PREDICTED]->(p)
  SET e = $documents[n].PREDICTED[i][2]
}
CALL (d, n) {
  UNWIND range(0, size($documents[n].Mention) - 1) AS i
  CREATE (d)-[:HAS_MENTION]->(m:Mention)
  SET m = $documents[n].Mention[i]
}
CALL (d, n) {
  UNWIND range(0, size($documents[n].Entity) - 1) AS i
  CREATE (d)-[:HAS_ENTITY]->(e:Entity)
  SET e = $documents[n].Entity[i]
}
CALL (d, n) {
  UNWIND range(0, size($documents[n].PredictedEntity) - 1) AS i
  CREATE (d)-[:HAS_PREDICTED_ENTITY]->(e:PredictedEntity)
  SET e = $documents[n].PredictedEntity[i]
}
