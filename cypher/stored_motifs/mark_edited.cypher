// Note that a user's query is about to change the store, in whichever corpus.
MATCH (c:MotifCount) WHERE c.version IS NOT NULL AND c.stale IS NULL
SET c.stale = 'a query with --write may have changed the graph'
