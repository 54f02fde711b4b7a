// The ports in some slots, with their heads. The verb filters go into `(true)`, and the port filters into `fits`.
// :param {corpus: 'train', lemmas: ['elect', 'resign'], slots: ['elect.D', 'resign.S']}
MATCH (d:Document) WHERE d.corpus = $corpus
MATCH (d)-[:HAS_VERB]->(v:Verb) WHERE v.lemma IN $lemmas AND (true)
MATCH (v)-[:HAS_PORT]->(p:Port)
WITH d, v, p, v.lemma + '.' + p.gramFct AS slot WHERE slot IN $slots
RETURN d.seq AS doc, p.idx AS idx, coalesce(p.lemma, p.tok) AS word, p.pos AS pos, p.upos AS upos,
       p.entityType AS kind, v.idx AS verb, slot, p.participant AS participant, true AS fits
