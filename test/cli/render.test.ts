import { expect, test } from 'vitest';
import { folderWith, grainline, json, read, refused } from './run';
import { BARE } from './shop';

const TEMPLATE = `select '{{ var("region", "eu") }}' as region, '{{ target.name }}' as target`;
const FILES = { ...BARE, 'models/deep/a.sql': TEMPLATE, 'models/b.sql': 'select 1 as one' };

test('one model is printed, under --vars and --target', async () => {
  const args = ['render', '-s', 'a', '--vars', '{region: us}', '--target', 'prod'];
  expect(await grainline(folderWith(FILES), args)).toEqual({
    code: 0,
    out: "select 'us' as region, 'prod' as target\n",
    err: '',
  });
});

test('--out writes each model at its own path, and never over a model', async () => {
  const root = folderWith(FILES);
  const [report] = await Promise.all([
    json(root, 'render --out out'),
    refused(grainline(root, 'render --out .'), 'would overwrite the model'),
    refused(grainline(root, 'render'), '--select MODEL'),
  ]);
  expect(report).toEqual({
    schemaVersion: 1,
    models: expect.arrayContaining([{ name: 'a', path: 'models/deep/a.sql' }]),
  });
  expect(read(root, 'out/models/deep/a.sql')).toBe("select 'eu' as region, 'dev' as target\n");
  expect(read(root, 'models/deep/a.sql')).toBe(TEMPLATE);
});
