# From the repository's root:  docker build -f deploy/Dockerfile -t plugdeck .
#   HTTP:   docker run --rm -p 3001:3001 -e PLUGDECK_TOKEN plugdeck
#   stdio:  docker run --rm -i plugdeck serve
FROM node:26-trixie-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts && npm run build -- --filter=@plugdeck/gateway
# The gateway is one bundle. It needs only its native packages, at their locked versions.
RUN npm pkg delete devDependencies --workspace=@plugdeck/gateway \
  && rm -rf node_modules \
  && npm install --ignore-scripts --omit=dev --workspace=@plugdeck/gateway

FROM node:26-trixie-slim
# tini reaps what upstream servers leave behind, which Node as process 1 would not.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /config \
  && install -o node -g node -m 644 /dev/null /config/plugdeck.json
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/apps/gateway/package.json apps/gateway/package.json
COPY --from=build /app/apps/gateway/dist apps/gateway/dist
ENV NODE_ENV=production PLUGDECK_CONFIG=/config/plugdeck.json PLUGDECK_HOST=0.0.0.0
# The image's "node" account, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 3001
ENTRYPOINT ["tini", "--", "node", "/app/apps/gateway/dist/cli.js"]
CMD ["serve", "--http"]
