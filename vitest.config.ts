import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,apps,examples}/*/src/**/*.test.ts', 'tests/**/*.test.ts'],
    // Most tests wait on a child process or a socket, so use every core.
    maxWorkers: '150%',
    setupFiles: ['tests/support/own-data-home.ts'],
    testTimeout: 30_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 25_000 } },
  },
});
