import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AWKWARD, SHOP, STORE } from '../warehouse/export-support';
import { createWarehouse, ENGINES, type Warehouse } from './warehouse';

describe.each(ENGINES)('%s', (engine) => {
  let warehouse: Warehouse;
  beforeAll(async () => {
    warehouse = await createWarehouse(engine, { ...SHOP, ...STORE });
    // dbt-duckdb has the engine read a seed's file, which this profile would forbid.
    const profiles = fs.readFileSync(`${warehouse.root}/profiles.yml`, 'utf8');
    warehouse.write({ 'profiles.yml': profiles.replace('_access":false', '_access":true') });
  });
  afterAll(() => warehouse.close());

  const load = async (...flags: string[]) => {
    const ran = await warehouse.grainline(['export', '--out', 'seeds/grainline', ...flags]);
    expect(ran).toMatchObject({ status: 0, stderr: '' });
    await warehouse.dbt('seed', '--select', 'path:seeds/grainline');
  };
  const select = (list: string, table: string, rest = '') =>
    warehouse.sql(`select ${list} from analytics.grainline_${table} ${rest}`);

  test('loads empty tables with their types, and then rows into them', async () => {
    await load('--select', 'orders');
    expect(
      await select('count(*) as n', 'judgments', 'where probability > 0.5 and is_latest'),
    ).toEqual([{ n: '0' }]);

    await load();
    expect(
      await select(
        'note_text, evidence_hash',
        'verdicts',
        `where given_at = timestamp '2026-03-01 10:00:00'`,
      ),
    ).toEqual([{ note_text: `'${AWKWARD}`, evidence_hash: '007' }]);
    expect(
      await select(
        'option_name',
        'judgments',
        'where is_latest and probability between 1e-8 and 1e-6',
      ),
    ).toEqual([{ option_name: 'label' }]);
    expect(await select('total_rows + 1 as n', 'observations')).toEqual([{ n: '5000000001' }]);
    expect(
      await select('model_name', 'findings', 'where git_commit is null and git_dirty is null'),
    ).toEqual([{ model_name: 'totals' }]);
    expect(await select('parent_column', 'edges', 'where shapes_rows')).toEqual([
      { parent_column: 'total' },
    ]);
    expect(await select('count(*) as n', 'inventory')).toEqual([{ n: '4' }]);
  });
});
