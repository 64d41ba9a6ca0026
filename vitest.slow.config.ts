import { defineConfig } from 'vitest/config';

// Tests that are slow by nature: they install tools, or start proxies and replicas.
export default defineConfig({
  test: {
    include: ['tests/slow/*.slow.ts'],
    // They mostly wait, for a deadline or a restart.
    maxWorkers: '100%',
    setupFiles: ['tests/support/own-data-home.ts'],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
