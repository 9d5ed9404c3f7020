import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [
    {
      name: 'sql-as-text',
      transform: (text, id) =>
        id.endsWith('.sql') ? `export default ${JSON.stringify(text)};` : undefined,
    },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    // These need programs other than Node, and have their own commands.
    exclude: ['test/editor/**', 'test/dbt/**'],
    testTimeout: 60_000,
    isolate: false,
  },
});
