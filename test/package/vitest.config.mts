import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Not `.test.ts`: these need the npm registry, so `npm test` must not find them.
    include: ['test/package/*.check.ts'],
    // An install from git fetches the build tools and builds.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    reporters: 'verbose',
  },
});
