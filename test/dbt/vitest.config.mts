import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mts';

// npx vitest run --config test/dbt/vitest.config.mts
// Needs dbt-duckdb, dbt-postgres and PostgreSQL. GRAINLINE_DBT is the path of `dbt`, if that is not
// on the PATH, and GRAINLINE_POSTGRES the folder of `initdb`, if that is not where Debian puts it.
export default defineConfig({
  plugins: base.plugins,
  test: {
    dir: import.meta.dirname,
    include: ['*.test.ts'],
    hookTimeout: 300_000,
    testTimeout: 300_000,
  },
});
