import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mts';

// npx vitest run --config test/dbt/vitest.config.mts
// Needs dbt-duckdb: GRAINLINE_DBT is the path of `dbt`, if that is not on the PATH.
export default defineConfig({
  plugins: base.plugins,
  test: { dir: import.meta.dirname, include: ['*.test.ts'], hookTimeout: 300_000 },
});
