// Two replicas for nginx/replicas.conf:  pm2 start deploy/pm2.config.cjs
// Not PM2's cluster mode: its processes share one port, and a replica needs an address of its own.
const path = require('node:path');

const ports = (process.env.PLUGDECK_PORTS ?? '3001,3002').split(',');

module.exports = {
  apps: ports.map((port, index) => ({
    name: `plugdeck-${index + 1}`,
    script: path.join(__dirname, '../apps/gateway/dist/cli.js'),
    args: ['serve', '--http', '--port', port],
    env: {
      PLUGDECK_CONFIG: process.env.PLUGDECK_CONFIG ?? path.join(__dirname, 'config/plugdeck.json'),
    },
    // Over limits.shutdownSeconds.
    kill_timeout: 45_000,
    // The gateway stops its own children, after the calls that need them have finished.
    treekill: false,
  })),
};
