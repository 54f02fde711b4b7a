// What must add up in a whole store: each document's id fits its names, and each verb is counted by a document.
OPTIONAL MATCH (v:Verb)
WITH count(v.key) AS verbs
MATCH (d:Document)
RETURN verbs, sum(coalesce(d.verbCount, -1)) AS counted,
       sum(CASE WHEN coalesce(d.id = d.corpus + '/' + d.name AND d.seq = d.key, false) THEN 0 ELSE 1 END) AS garbled
