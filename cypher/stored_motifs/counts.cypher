// How the stored motifs of each corpus were counted, and why they no longer hold if they do not.
MATCH (c:MotifCount) WHERE c.version IS NOT NULL
RETURN c.corpus AS corpus, c.chains AS chains, c.window AS window, c.flags AS flags, c.settings AS settings,
       c.version AS version, c.stale AS stale, c.run AS run
