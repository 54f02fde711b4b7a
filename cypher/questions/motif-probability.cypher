// How likely is each earlier port to be the antecedent of one port, by the stored motifs?
// Run `verbmotif motifs count --store` first. A motif that was not counted has no probability.
// :param {corpus: 'train', document: 'crime-01', port: 3}
MATCH (c:MotifCount {corpus: $corpus})
MATCH (d:Document {id: $corpus + '/' + $document})-[:HAS_VERB]->(b:Verb)-[:HAS_PORT]->(q:Port {idx: $port})
MATCH (d)-[:HAS_VERB]->(a:Verb)-[:HAS_PORT]->(p:Port)
WHERE a.idx < b.idx AND b.idx - a.idx <= c.window
WITH p.idx AS candidate, p.tok AS word, a.lemma AS verb, a.frame AS frame, p.gramFct AS role,
     b.lemma AS later_verb, b.frame AS later_frame, q.gramFct AS later_role
OPTIONAL MATCH (m:Motif {corpus: $corpus, lemmaA: verb, frameA: frame, roleA: role,
                         lemmaB: later_verb, frameB: later_frame, roleB: later_role})
RETURN candidate, word, verb, role, later_verb, later_role,
       m.links AS links, m.occurrences AS occurrences, m.probability AS probability
ORDER BY candidate
