// Note that the count $run has begun to store its motifs.
MERGE (c:MotifCount {corpus: $corpus})
SET c.chains = $chains, c.window = $window, c.flags = $flags, c.settings = $settings,
    c.version = $version, c.stale = $stale, c.run = $run
