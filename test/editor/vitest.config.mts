import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/editor/*.test.ts'],
    fileParallelism: false,
    // An editor can take most of a minute to start on a busy machine.
    hookTimeout: 300_000,
    testTimeout: 180_000,
    expect: { poll: { timeout: 30_000, interval: 200 } },
    reporters: 'verbose',
  },
});
