import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { load } from 'js-yaml';
import { expect, onTestFinished, test } from 'vitest';
import { judge } from '../../../server/src/judge/run';
import { canonicalPath } from '../../../server/src/workspace/files/disk';
import { ClaimsError, claimsFaults } from '../../../server/src/workspace/judged/claims/save';
import { updatedClaims } from '../../../server/src/workspace/judged/claims/update';
import { judgedIn } from '../../../server/src/workspace/judged/judged';
import { opened, serving } from '../../judge/project';
import { asksIn, judgedProject, judgmentFiles, type Answering } from '../../support/judged';
import { allFindings, projectWith, type TestProject } from '../../support/project';

const SQL = `-- Finance asked for this. The total excludes tax.
select order_id, total * 1.2 as total from {{ ref('orders') }}
`;
const MODEL = { 'models/m.sql': SQL };

const answering: Answering = ({ family }, { state }) => {
  if (family.name === 'claim_alignment') return 'contradicts';
  if (family.name !== 'sentence_kind') return undefined;
  return String(state.sentence).startsWith('Finance') ? 'rationale' : 'claim_about_rule';
};

function update(files: Record<string, string>) {
  const { analysis } = judgedProject(files, answering);
  const result = updatedClaims(judgedIn(analysis).context, analysis.checked());
  if ('faults' in result) throw new ClaimsError(analysis, result.faults, '');
  return result.text;
}

function squiggles(project: TestProject) {
  return allFindings(project)
    .filter(({ rule }) => rule === 'code_contradicts_claim')
    .map(({ place: { file, start, end } }) => [
      path.posix.basename(file),
      project.analysis.lines(file).text.slice(start, end),
    ]);
}

const checked = (files: Record<string, string>) =>
  asksIn(judgedProject(files, answering), 'claim_alignment').map(({ state }) => state.claim);
const entries = (text?: string) => (load(text ?? '') as { claims: object[] }).claims;
const FIRST = update(MODEL) ?? '';

test('claims are listed with file and line, and a second run changes nothing', () => {
  expect(entries(FIRST)).toEqual([
    {
      model: 'm',
      claim: 'The total excludes tax.',
      file: 'models/m.sql',
      line: 1,
      id: expect.stringMatching(/^c[\da-f]+$/) as string,
    },
  ]);
  expect(FIRST).toMatch(/^# What/);
  expect(update({ ...MODEL, 'claims.yml': FIRST })).toBeUndefined();
  expect(update({ 'models/m.sql': 'select 1 as n' })).toBeUndefined();
});

test('the finding is on the sentence, wherever it has moved and however it is wrapped', () => {
  const store = { ...judgmentFiles(MODEL, answering), 'claims.yml': FIRST };
  const moved = `select order_id,\n  o.TOTAL*1.2 as total\n/* The total\n   excludes tax. */\nfrom {{ ref('orders') }} o`;
  expect(squiggles(projectWith({ ...store, ...MODEL }))).toEqual([
    ['m.sql', 'The total excludes tax.'],
  ]);
  expect(squiggles(projectWith({ ...store, 'models/m.sql': moved }))).toEqual([
    ['m.sql', 'The total\n   excludes tax.'],
  ]);
  for (const mended of [SQL.replace(' * 1.2', ''), SQL.replace('excludes', 'includes')])
    expect(squiggles(projectWith({ ...store, 'models/m.sql': mended }))).toEqual([]);
});

test('a reworded claim is checked as reworded, and reported on its sentence', () => {
  const files = { ...MODEL, 'claims.yml': FIRST.replace('excludes tax', 'is net') };
  expect(checked(files)).toEqual(['The total is net.']);
  expect(update(files)).toBeUndefined();
  expect(squiggles(judgedProject(files, answering))).toEqual([
    ['m.sql', 'The total excludes tax.'],
  ]);
});

test('a claim added by hand is reported on its entry', () => {
  const files = {
    'models/m.sql': SQL.replace(/^.*/, ''),
    'claims.yml': 'claims:\n  - { model: m, column: total, claim: It is in cents }\n',
  };
  expect(squiggles(judgedProject(files, answering))).toEqual([['claims.yml', 'It is in cents']]);
});

test('what is switched off stays off, if its sentence goes and returns or its model is renamed', () => {
  const off = `${FIRST}    enabled: no\n`;
  expect(checked({ ...MODEL, 'claims.yml': off })).toEqual([]);
  const gone = update({ 'models/m.sql': 'select 1 as n', 'claims.yml': off }) ?? off;
  const back = update({ ...MODEL, 'claims.yml': gone }) ?? gone;
  expect(entries(back)).toHaveLength(1);
  expect(checked({ ...MODEL, 'claims.yml': back })).toEqual([]);
  expect(update({ 'models/p.sql': SQL, 'claims.yml': off })).toBe(
    off.replace('model: m', 'model: p').replace('m.sql', 'p.sql'),
  );
});

test('comments, hand-added claims and line endings outlast an update', () => {
  const edited = `${FIRST.replace('line: 1', 'line: 1 # seen')}\n  # ours\n  - model: m\n    claim: "No: total is net" # why\n# end\n`;
  const text = update({
    'models/m.sql': `-- order_id is never null.\n\n${SQL}`,
    'claims.yml': edited.replaceAll('\n', '\r\n'),
  });
  for (const kept of ['line: 3 # seen', '# ours', '"No: total is net" # why', '# end', '# What'])
    expect(text).toContain(kept);
  expect(text).not.toMatch(/[^\r]\n/);
  expect(entries(text)).toHaveLength(3);
});

test('an untouched entry goes with its sentence, and a commented one stays unchecked', () => {
  const silent = { 'models/m.sql': SQL.replace(/^.*/, '') };
  expect(entries(update({ ...silent, 'claims.yml': FIRST }))).toEqual([]);
  const noted = { ...silent, 'claims.yml': FIRST.replace('model: m', 'model: m # ask') };
  expect(update(noted)).toBeUndefined();
  expect(checked(noted)).toEqual([]);
});

test.each(['# mine\n', '# mine\nclaims: []\n', 'claims: # mine\n', '---\n# mine\nclaims:\n'])(
  'an empty list, as %j, is filled',
  (empty) => {
    const text = update({ ...MODEL, 'claims.yml': empty });
    expect(entries(text)).toEqual(entries(FIRST));
    expect(text).toContain('# mine');
  },
);

test.each([
  ['claims:\n  - model: m\n    claim: a: b\n', /^claims\.yml:3: Invalid YAML/],
  [
    'claims:\n  - model: m\n    claim: x\n    enable: false\n',
    /^claims\.yml:4: Unknown key "enable"/,
  ],
  [
    'claims:\n  - model: m\n    claim: x\n    enabled: nope\n',
    /^claims\.yml:4: "enabled" must be true/,
  ],
  ['claims:\n  - claim: x\n', /^claims\.yml:2: This claim has no "model"/],
  ['claims:\n  - just words\n', /^claims\.yml:2: A claim must be a mapping/],
  ['version: 2\nmodels: []\n', /^claims\.yml:1: Unknown key "version"/],
  ['claims: []\nclaims: []\n', /^claims\.yml:2: Invalid YAML/],
  ['claims: []\n---\nclaims: []\n', /^claims\.yml:2: Invalid YAML/],
])('%j is refused with its line', (text, message) => {
  expect(() => update({ ...MODEL, 'claims.yml': text })).toThrow(message);
});

test("a person's claim about no model is a fault", () => {
  const { analysis } = projectWith({ 'claims.yml': 'claims:\n  - claim: x\n    model: nope\n' });
  expect(new ClaimsError(analysis, claimsFaults(analysis), '').message).toMatch(
    /^claims\.yml:3: There is no enabled model named "nope"/,
  );
});

test('a run writes the file, and leaves a broken one as it is', async () => {
  const root = canonicalPath(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-claims-')));
  onTestFinished(() => {
    fs.rmSync(root, { recursive: true });
  });
  fs.mkdirSync(`${root}/models`);
  fs.writeFileSync(`${root}/dbt_project.yml`, 'name: p\n');
  fs.writeFileSync(`${root}/models/m.sql`, '-- The total is net.\nselect 1 as total');
  const { env } = await serving();
  const run = () => judge({ ...opened(root), families: ['sentence_kind', 'claim_alignment'], env });

  expect(await run()).toMatchObject({ answered: 2, faults: [] });
  const file = `${root}/claims.yml`;
  expect(entries(fs.readFileSync(file, 'utf8'))).toMatchObject([{ claim: 'The total is net.' }]);
  fs.appendFileSync(file, '  - { model: m, claim: It is all fine }\n');
  expect((await run()).faults).toEqual([
    expect.stringContaining(':12: This claim names no column'),
  ]);
  fs.writeFileSync(file, 'claims:\n  - model: [\n');
  expect((await run()).faults).toEqual([
    expect.stringMatching(/claims.yml:2: Invalid YAML.* left as it is/),
    expect.stringContaining('No claim was checked'),
  ]);
  expect(fs.readFileSync(file, 'utf8')).toBe('claims:\n  - model: [\n');
});
