// Who or what has the most events, and which are they, in order?
// Give `document` and `port` to the query `events` to read the sentences of one of them.
// :param {corpus: 'train', limit: 20}
MATCH (d:Document)-[:HAS_ENTITY]->(e:Entity)
WHERE d.corpus = $corpus
RETURN d.name AS document, e.idx AS port, e.name AS name, e.entityType AS type, size(e.events) AS ports,
       e.events AS events
ORDER BY ports DESC, document, port LIMIT $limit
