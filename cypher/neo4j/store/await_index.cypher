// Wait until one index is built, for a day at most.
CALL db.awaitIndex($name, 86400)
