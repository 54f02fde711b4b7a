// Note that the count $run has begun to store its motifs. The first SET takes a lock, so two counts make one node.
MATCH (s:VerbmotifStore)
SET s.nextSeq = s.nextSeq + 0
MERGE (c:MotifCount {corpus: $corpus})
SET c.chains = $chains, c.window = $window, c.flags = $flags, c.settings = $settings,
    c.version = $version, c.stale = $stale, c.run = $run
