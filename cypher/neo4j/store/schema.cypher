// Constraints and indexes. Verbs and ports are reached from their document, so they need no key.
// Other programs use the label Document too, so no rule is laid on the `id` that they are likely to have.
CREATE CONSTRAINT verbmotif_store IF NOT EXISTS FOR (s:VerbmotifStore) REQUIRE s.name IS UNIQUE;
CREATE CONSTRAINT verbmotif_document IF NOT EXISTS FOR (d:Document) REQUIRE (d.corpus, d.name) IS UNIQUE;
CREATE INDEX verbmotif_document_id IF NOT EXISTS FOR (d:Document) ON (d.id);
CREATE INDEX verbmotif_document_seq IF NOT EXISTS FOR (d:Document) ON (d.seq);
CREATE INDEX verbmotif_document_corpus IF NOT EXISTS FOR (d:Document) ON (d.corpus);
CREATE INDEX verbmotif_verb_lemma IF NOT EXISTS FOR (v:Verb) ON (v.lemma);
CREATE INDEX verbmotif_entity IF NOT EXISTS FOR (e:Entity) ON (e.entity);
CREATE INDEX verbmotif_predicted_entity IF NOT EXISTS FOR (e:PredictedEntity) ON (e.entity);
CREATE INDEX verbmotif_motif IF NOT EXISTS FOR (m:Motif) ON (m.lemmaA, m.lemmaB)
