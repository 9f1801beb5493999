# Three cells behind HAProxy, on one machine, to try them out. docs/scaling.md explains it.
name: terse-cells

x-node: &node
  build: ../..
  restart: unless-stopped
  stop_grace_period: 30s

x-settings: &settings
  TERSE_CELLS: b_,c_
  TERSE_BASE_URL: ${TERSE_BASE_URL:-http://localhost:8080}
  TERSE_ADMIN_KEY: ${TERSE_ADMIN_KEY:?choose a secret of 16 characters or more}
  TERSE_TRUSTED_PROXIES: 172.16.0.0/12,192.168.0.0/16
  SPRING_DATASOURCE_USERNAME: terse
  SPRING_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:-terse}

x-postgres: &postgres
  image: postgres:18
  restart: unless-stopped
  environment:
    POSTGRES_USER: terse
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-terse}

x-redis: &redis
  extends:
    file: ../../docker-compose.yml
    service: redis

services:
  router:
    image: haproxy:2.8
    restart: unless-stopped
    ports: ["${TERSE_PUBLISH:-127.0.0.1:8080}:8080"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]

  home:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]
    depends_on: [home-postgres, home-redis]
    environment:
      <<: *settings
      SPRING_DATASOURCE_URL: jdbc:postgresql://home-postgres/terse
      SPRING_DATA_REDIS_URL: redis://home-redis:6379
  home-postgres:
    <<: *postgres
    volumes: ["home:/var/lib/postgresql"]
  home-redis: *redis

  b:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]
    depends_on: [b-postgres, b-redis]
    environment:
      <<: *settings
      TERSE_CODE_PREFIX: b_
      SPRING_DATASOURCE_URL: jdbc:postgresql://b-postgres/terse
      SPRING_DATA_REDIS_URL: redis://b-redis:6379
  b-postgres:
    <<: *postgres
    volumes: ["b:/var/lib/postgresql"]
  b-redis: *redis

  c:
    <<: *node
    ports: ["127.0.0.1:8083:8080"]
    depends_on: [c-postgres, c-redis]
    environment:
      <<: *settings
      TERSE_CODE_PREFIX: c_
      SPRING_DATASOURCE_URL: jdbc:postgresql://c-postgres/terse
      SPRING_DATA_REDIS_URL: redis://c-redis:6379
  c-postgres:
    <<: *postgres
    volumes: ["c:/var/lib/postgresql"]
  c-redis: *redis

volumes:
  home:
  b:
  c:
