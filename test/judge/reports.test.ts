import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { compareProject, reachesGate } from '../../server/src/cli/changes/compare';
import { diffReport } from '../../server/src/cli/changes/diff-json';
import { recordsOf } from '../../server/src/cli/page/data';
import { checkProject, jsonReport, reachesSeverity } from '../../server/src/cli/check/report';
import { preview } from '../../server/src/judge/preview';
import { inventoryOf } from '../../server/src/workspace/inventory';
import { judgedIn } from '../../server/src/workspace/judged/judged';
import { BlastRadius } from '../../server/src/workspace/lineage/reach';
import { versionVerdicts } from '../../server/src/workspace/versions/owed';
import { folderWith } from '../cli/run';
import { asksIn, judgedProject, judgmentFiles, judgmentOf } from '../support/judged';
import { projectWith, ROOT, type TestProject } from '../support/project';
import { filtered, opened } from './project';

const grouped = (name: string) => ({
  [`models/${name}.sql`]: `select customer_id, total from {{ ref('orders') }} group by 1, 2`,
});
const measuring = (files: Record<string, string>) =>
  judgedProject(files, ({ family, column }) =>
    family.name === 'column_role' && column === 'total' ? 'measure' : undefined,
  );
const whole = ({ analysis }: TestProject) => ({ analysis, nodes: analysis.checked() });

test('a fault that was only judged since the baseline is not new', () => {
  const present = measuring({ ...grouped('old'), ...grouped('added') });
  const baseline = { analysis: projectWith(grouped('old')).analysis, label: 'main' };
  const judgedOn = (...since: (typeof baseline)[]) =>
    checkProject(whole(present), ...since).findings.flatMap((it) =>
      it.judged ? it.node.name : [],
    );
  expect(judgedOn()).toEqual(['added', 'old']);
  expect(judgedOn(baseline)).toEqual(['added']);
});

const verdicts = (count: number) => ({
  '.grainline/verdicts/a.jsonl': Array.from({ length: count }, (_, n) =>
    JSON.stringify({
      ...{ v: 1, type: 'verdict', id: `v${n}`, at: '2026-01-01T00:00:00Z', by: 'human' },
      ...{ subject: `s${n}`, evidence: 'e', verdict: 'agree', family: 'column_role', version: 1 },
    }),
  ).join('\n'),
});

test.each([
  [19, false],
  [20, true],
])('with %i verdicts, whether a judged finding fails a build is %s', (count, earned) => {
  const settings = { 'grainline.yml': 'rules: { measure_inside_grain: { severity: error } }' };
  const checked = checkProject(
    whole(measuring({ ...grouped('m'), ...settings, ...verdicts(count) })),
  );
  const findings = checked.findings.filter(({ judged }) => judged);
  expect(findings).toHaveLength(1);
  expect(reachesSeverity({ ...checked, findings }, 'info')).toBe(earned);
});

test.each([
  [19, false],
  [20, true],
])('with %i verdicts, whether a judged change fails a build is %s', (count, earned) => {
  const sized = (column: string) => ({
    'models/m.sql': `select id, ${column} as size from raw.boxes`,
  });
  const store = (column: string, role: string) =>
    judgmentFiles(sized(column), (it) =>
      it.family.name === 'column_role' && it.column === 'size' ? role : undefined,
    );
  const present = projectWith({
    ...sized('label'),
    ...{ ...store('weight', 'measure'), ...store('label', 'dimension'), ...verdicts(count) },
  });
  const { analysis } = projectWith(sized('weight'));
  const compared = compareProject(whole(present), { analysis, label: 'main' });
  expect(diffReport(compared).changes.flatMap(({ judged }) => judged ?? [])).toEqual([
    { family: 'column_role', probability: 0.9, earned },
  ]);
  expect(reachesGate(compared, 'major')).toBe(earned);
  expect(versionVerdicts(present.analysis, analysis, compared.changes)).toHaveLength(
    earned ? 1 : 0,
  );
});

test('check lists a broken claims.yml as a gap', () => {
  const project = projectWith({ 'claims.yml': 'claims:\n  - { model: orders, clame: x }\n' });
  expect(jsonReport(checkProject(whole(project))).coverage.gaps).toContainEqual(
    expect.objectContaining({ path: 'claims.yml', reason: expect.stringContaining('"clame"') }),
  );
});

test("the inventory's page has the judged facts", () => {
  const { analysis, node } = measuring(grouped('m'));
  const radius = new BlastRadius(analysis, [node('m').id]);
  expect(recordsOf(inventoryOf(analysis, node('m'), { radius, located: false }))).toContainEqual({
    judged: 'role',
    about: '`total`',
    answer: 'measure (judged 0.90)',
  });
});

test("a reply's answers take one write", () => {
  const project = opened(folderWith(filtered(5)));
  const questions = asksIn(project, 'predicate_intent').flatMap((ask) => ask.questions);
  const writes = vi.spyOn(fs, 'writeFileSync');
  onTestFinished(() => writes.mockRestore());
  const judged = judgedIn(project.analysis);
  judged.record(questions.map((each) => judgmentOf(each, 'cannot_tell')));
  expect(writes.mock.calls.filter(([file]) => String(file).endsWith('.jsonl'))).toHaveLength(1);
  expect(questions.filter((each) => judged.isAnswered(each, 'jev-latest'))).toHaveLength(5);
});

test('what dbt filled into a manifest from the environment is not sent', async () => {
  const model = (name: string, description: string) => ({
    ...{ resource_type: 'model', name, package_name: 'shop', description },
    ...{ original_file_path: `models/${name}.sql`, patch_path: 'shop://models/all.yml' },
    raw_code: `select id from raw.t where kind = '${name}'`,
    columns: { id: { name: 'id', description } },
  });
  const tested = (column: string, where?: string) => ({
    ...{ resource_type: 'test', attached_node: 'model.shop.a', config: { where } },
    test_metadata: { name: 'not_null', kwargs: { column_name: column } },
  });
  const nodes = {
    'model.shop.a': model('a', 'Loaded with hunter2.'),
    'model.shop.b': model('b', 'One row for each visit.'),
    'test.shop.plain': tested('id'),
    'test.shop.narrow': tested('id', "owner = 'hunter2'"),
  };
  const project = projectWith(
    {
      'target/manifest.json': JSON.stringify({ metadata: { project_name: 'shop' }, nodes }),
      'models/all.yml': `models:
  - { name: a, description: "Loaded with {{ env_var('TOKEN') }}." }
  - { name: b, description: One row for each visit. }`,
    },
    { manifest: `${ROOT}/target/manifest.json` },
  );
  const sent = JSON.stringify(await preview({ ...whole(project), env: {} }));
  expect(sent).toContain('"purpose":"One row for each visit."');
  expect(sent).toContain('some rows have no value');
  expect(sent).not.toContain('hunter2');
});
