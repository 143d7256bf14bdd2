name: umlsim

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters with no slash}
      NEO4J_server_memory_heap_max__size: ${UMLSIM_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${UMLSIM_PAGE_CACHE:-1g}
      NEO4J_db_checkpoint_interval_time: 30s
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_post__connect__cmd: "config autoComplete: false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
      - logs:/logs
    healthcheck:
      test: [CMD, wget, --quiet, --no-proxy, --output-document=-, "http://127.0.0.1:7474/"]
      interval: 5s
      start_period: 5m  # recovery after a crash can take minutes
    stop_grace_period: 2m
    restart: unless-stopped

  umlsim:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    init: true
    environment:
      UMLSIM_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters with no slash}
      UMLSIM_TOKEN: ${UMLSIM_TOKEN:?Set UMLSIM_TOKEN to a long random text}
      # Links to Browser are opened outside the containers, where the server has another address.
      UMLSIM_BROWSER_URL: http://127.0.0.1:7474/browser/?dbms=bolt://neo4j@127.0.0.1:7687
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - home:/data
    depends_on:
      neo4j:
        condition: service_healthy
    restart: unless-stopped

volumes:
  graph:
  logs:
  home:
