import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from '../lsp/editor';
import { copyShop } from './shop';

test('Neovim gets a diagnostic, a hover, a witness and a quick fix over standard input', () => {
  const { scratch, shop } = copyShop();
  onTestFinished(() => fs.rmSync(scratch, { recursive: true, force: true }));
  const script = ['test/editor/neovim.lua', process.execPath, CLI, shop];
  const output = execFileSync(
    process.env.GRAINLINE_NVIM ?? 'nvim',
    ['--clean', '--headless', '-n', '-l', ...script],
    { encoding: 'utf8', env: { ...process.env, XDG_STATE_HOME: scratch, XDG_CACHE_HOME: scratch } },
  );
  expect(JSON.parse(output)).toMatchObject({
    diagnostic: {
      source: 'grainline',
      code: 'where_on_outer_joined_nullable',
      range: { start: { line: 9, character: 6 } },
    },
    hover: expect.stringMatching(/aggregated/i),
    fixedLine: expect.stringContaining('-- noqa: GRAINLINE_WHERE_ON_OUTER_JOINED_NULLABLE'),
    cleared: true,
    witness: expect.stringMatching(/input stg_customers[^]*\n> \| +1 \|[^]*result: no rows/),
    properties: expect.stringContaining('unit_tests:\n  - name: customers_'),
  });
});
