# Settings go in a file named .env beside this one. See docs/deployment.md.
name: hookline

services:
  hookline:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    # This machine only, for a TLS proxy to pass on.
    ports:
      - "127.0.0.1:${HOOKLINE_PORT:-3000}:3000"
    env_file: .env
    environment:
      DATABASE_URL: postgres://hookline@postgres/hookline
      # Apart from the address, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      HOOKLINE_URL: ${HOOKLINE_URL:-http://localhost:${HOOKLINE_PORT:-3000}}
      # A proxy on this machine arrives from the network's gateway, not from loopback.
      HOOKLINE_TRUSTED_PROXIES: ${HOOKLINE_TRUSTED_PROXIES:-${HOOKLINE_NETWORK:-172.29.77}.1}
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: hookline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since a first start briefly runs a server that listens only on its socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "hookline"]
      interval: 5s
      retries: 12

networks:
  default:
    ipam:
      config:
        - subnet: ${HOOKLINE_NETWORK:-172.29.77}.0/24
          gateway: ${HOOKLINE_NETWORK:-172.29.77}.1

volumes:
  data:
  postgres:
