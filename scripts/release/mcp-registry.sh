#!/usr/bin/env bash
# Publishes every server.json that the MCP registry lacks. $1 is mcp-publisher's login method.
set -euo pipefail
cd "$(dirname "$0")/../.."

pending=()
for file in {packages,apps}/*/server.json; do
  listed=$(jq -r '"\(.name | @uri)/versions/\(.version)"' "$file")
  # A version can be published only once, so a second run passes over those that are there.
  curl -fs -o /dev/null "https://registry.modelcontextprotocol.io/v0.1/servers/$listed" && continue
  pending+=("$(dirname "$file")")

  # The registry reads the package from npm, which can take minutes to show a new version.
  package=$(jq -r '.packages[0] | "\(.identifier)@\(.version)"' "$file")
  for _ in {1..30}; do
    [ -n "$(npm view --prefer-online "$package" version 2>/dev/null)" ] && break
    sleep 10
  done
done
((${#pending[@]})) || exit 0

mcp-publisher login "$1"
for folder in "${pending[@]}"; do
  (cd "$folder" && mcp-publisher publish)
done
