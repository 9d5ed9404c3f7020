import { expect, test } from 'vitest';
import { folderWith, grainline, json, read, write } from './run';
import { BUGGY, RULE, SHOP } from './shop';

test('the first run gives coverage, findings and a starter that is never overwritten', async () => {
  const root = folderWith({ ...SHOP, 'models/kept.sql': BUGGY, 'models/bad.sql': 'select (' });
  const { code, out } = await grainline(root, 'onboard');
  expect(code).toBe(0);
  for (const part of ['Read 4 of 5 models', 'models/bad.sql', RULE, 'grainline check'])
    expect(out).toContain(part);
  expect(read(root, 'grainline.yml')).toMatch(/^fail_on: never$/m);

  const edited = `${read(root, 'grainline.yml')}# Mine.\n`;
  write(root, 'grainline.yml', edited);
  expect(await json(root, 'onboard')).toMatchObject({
    wroteSettings: false,
    coverage: { unread: 1 },
  });
  expect(read(root, 'grainline.yml')).toBe(edited);
});
