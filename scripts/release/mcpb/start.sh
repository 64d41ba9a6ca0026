#!/bin/sh
# Claude Desktop unpacks a bundle without its executable bits.
bundle=$(dirname "$0")
[ -x "$bundle/node" ] || chmod u+x "$bundle/node"
exec "$bundle/node" "$bundle/start.js"
