// Add Entity nodes. Here nodes have keys.
UNWIND $rows AS row
WITH row.doc AS doc, row.entity AS entity, row.idx AS idx, row.name AS name, row.kind AS kind, row.events AS events
MATCH (d:Document {key: doc})
CREATE (d)-[:HAS_ENTITY]->(:Entity {key: entity, entity: entity, idx: idx, name: nullif(name, ''),
                                    entityType: nullif(kind, ''), events: events})
