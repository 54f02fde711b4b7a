# Neo4j for verbmotif:
#   export NEO4J_PASSWORD=...   (8 characters or more, and no /, which the image takes for a separator)
#   docker compose up --detach --wait
#   export VERBMOTIF_DB=bolt://localhost:7687
services:
  neo4j:
    image: neo4j:5.26-community
    # Docker kills after 10 s by default, and the last checkpoint after a large load can take minutes.
    stop_grace_period: 10m
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    # No env_file: the image takes every NEO4J_* variable for a setting, and NEO4J_PASSWORD is none.
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 characters or more, without a slash}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
    volumes:
      - data:/data
      - logs:/logs
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      retries: 30
volumes:
  data:
  logs:
