import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { testGapActions } from '../../server/src/lsp/test-actions';
import { uriOf } from '../../server/src/lsp/uris';
import { canonicalPath } from '../../server/src/workspace/files/disk';
import { Workspace } from '../../server/src/workspace/workspace';

const root = canonicalPath(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-')));
const FILES = {
  'dbt_project.yml': 'name: shop\n',
  'models/sources.yml':
    'sources:\n  - name: raw\n    tables:\n      - name: orders\n      - name: shops\n',
  'models/orders.sql': `select o.id, s.city
from {{ source('raw', 'orders') }} as o
left join {{ source('raw', 'shops') }} as s on s.id = o.shop_id`,
};
fs.mkdirSync(`${root}/models`);
for (const [file, text] of Object.entries(FILES)) fs.writeFileSync(`${root}/${file}`, text);
afterAll(() => {
  fs.rmSync(root, { recursive: true });
});

const workspace = new Workspace([root], { now: 0 });

function actionsOn(line: number, resourceOperations: 'create'[] = ['create']) {
  const at = { line, character: 0 };
  return testGapActions(
    { workspace },
    {
      textDocument: { uri: uriOf(`${root}/models/orders.sql`) },
      range: { start: at, end: at },
      context: { diagnostics: [] },
    },
    { workspace: { workspaceEdit: { resourceOperations } } },
  );
}

it("offers all of a model's tests on its first line, and a join's on the join", () => {
  const [grain, join] = ['orders', 'raw.shops'].map((it) => `Test that ${it} is unique on id`);
  const titles = [0, 1, 2].map((line) => actionsOn(line).map(({ title }) => title));
  expect(titles).toEqual([[grain, join], [], [join]]);
});

it('offers no new file to a client that cannot make one', () => {
  expect(actionsOn(0, []).map(({ title }) => title)).toEqual([
    'Test that raw.shops is unique on id',
  ]);
});

it('creates a missing properties file, and edits one that exists', () => {
  const [grain, join] = actionsOn(0);
  const created = { kind: 'create', uri: uriOf(`${root}/models/orders.yml`) };
  expect(grain?.edit?.documentChanges?.[0]).toEqual(created);
  expect(Object.keys(join?.edit?.changes ?? {})).toEqual([uriOf(`${root}/models/sources.yml`)]);
  expect(workspace.host.openFiles()).toEqual([]);
});
