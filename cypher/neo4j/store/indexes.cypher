// The indexes of the kind that schema.cypher makes, whoever made them.
SHOW RANGE INDEXES YIELD name, state, entityType, labelsOrTypes, properties, owningConstraint
WHERE entityType = 'NODE'
RETURN name, state, labelsOrTypes[0] AS label, properties, owningConstraint IS NOT NULL AS constrained
