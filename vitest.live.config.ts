import { defineConfig } from 'vitest/config';

// `npm run test:live` calls the real services, so `npm test` leaves these files out.
export default defineConfig({
  test: {
    include: ['packages/*/{src,test}/**/*.live.ts'],
    // Free services limit requests by address.
    fileParallelism: false,
    testTimeout: 120_000,
  },
});
