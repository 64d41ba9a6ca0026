import type { ResourceDefinition } from '@plugdeck/core';
import type { Zone } from '../zones.ts';

const megabytes = (bytes: number) => Math.round(bytes / 2 ** 20);

/** The machine and process. It names no host, user, address or path. */
export const systemInfo = (home: () => Zone): ResourceDefinition => ({
  uri: 'system://info',
  name: 'system_info',
  title: 'System information',
  description: "The server's platform, Node.js version, memory, uptime and time zone.",
  mimeType: 'application/json',
  async load() {
    const os = await import('node:os');
    return {
      platform: process.platform,
      arch: process.arch,
      node: process.versions.node,
      cpus: os.availableParallelism(),
      memoryMb: {
        total: megabytes(os.totalmem()),
        free: megabytes(os.freemem()),
        process: megabytes(process.memoryUsage.rss()),
      },
      uptimeSeconds: Math.round(process.uptime()),
      timezone: home().name,
      timezoneData: process.versions.tz,
    };
  },
});
