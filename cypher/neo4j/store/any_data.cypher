// One row if the database holds anything, ours or not, besides our stamp.
MATCH (n) WHERE NOT n:VerbmotifStore
RETURN 1 AS found LIMIT 1
