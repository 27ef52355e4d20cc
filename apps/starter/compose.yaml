# The service on PostgreSQL. Set POSTGRES_PASSWORD in .env, and then:
#   docker compose up --build --detach
#   docker compose exec agent python -m agent token alice
services:
  agent:
    build: .
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    env_file: .env
    environment:
      AGENT_DATABASE_URL: postgresql://agent@database/agent
      # Not in the address, where a character such as @ would have to be escaped.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    ports:
      - 127.0.0.1:${PORT:-8000}:8000 # Others reach it through a proxy that does TLS.
    volumes:
      - ./agent/documents:/app/agent/documents:ro # So that a changed file needs no new image.
      - data:/app/data # What was read of them, and their vectors.
    stop_grace_period: 320s # Longer than AGENT_TIMEOUT_SECONDS. Docker's own 10 s would kill runs.
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: agent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since while it sets itself up it answers only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=agent]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  database:
