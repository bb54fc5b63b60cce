# One machine: docker compose up. The log has the link that sets up the first administrator.
services:
  variantry:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["127.0.0.1:8080:8080"]
    environment:
      VARIANTRY_MEMORY_GIB: "4"
    volumes: ["data:/data"]

volumes:
  data:
