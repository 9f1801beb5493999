# Settings come from the environment or from a .env file; docs/deployment.md explains them.
name: terse

services:
  terse:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - "${TERSE_PUBLISH:-127.0.0.1:8080}:8080"
    env_file:
      - path: .env
        required: false
    environment:
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/terse
      SPRING_DATASOURCE_USERNAME: terse
      SPRING_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:-terse}
      SPRING_DATA_REDIS_URL: redis://redis:6379
      MANAGEMENT_SERVER_PORT: "8081"
      TERSE_BASE_URL: ${TERSE_BASE_URL:-}
      TERSE_ADMIN_KEY: ${TERSE_ADMIN_KEY:-}
      # Anybody who can reach the port can shorten. Set this to false before you publish it.
      TERSE_ANONYMOUS: ${TERSE_ANONYMOUS:-true}
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: terse
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-terse}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=terse]
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lfu]

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [metrics]
    restart: unless-stopped
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./deploy/monitoring:/etc/prometheus:ro

volumes:
  postgres:
