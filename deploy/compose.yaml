# nginx on http://localhost:8080, two replicas and Redis:
#   docker compose -f deploy/compose.yaml up --build --wait
name: plugdeck

x-gateway: &gateway
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    REDIS_URL: redis://redis:6379
    PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8080}
  volumes:
    # The folder, since a mounted file would not show a new or revoked key.
    - ./config:/config:ro
  read_only: true
  tmpfs: [/tmp, '/home/node:uid=1000,exec']
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  depends_on: [redis]
  restart: unless-stopped
  # Over limits.shutdownSeconds.
  stop_grace_period: 45s
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - fetch('http://127.0.0.1:3001/ready').then((answer) => process.exit(+!answer.ok))
    interval: 5s

services:
  nginx:
    image: nginx:1.28-alpine
    ports: ['127.0.0.1:8080:8080']
    volumes:
      - ./nginx/plugdeck.conf:/etc/nginx/conf.d/default.conf:ro
      - ./nginx/replicas.compose.conf:/etc/nginx/conf.d/replicas.conf:ro
    depends_on: [gateway-1, gateway-2]
    restart: unless-stopped
  gateway-1: *gateway
  gateway-2: *gateway
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, '']
    restart: unless-stopped
