import { afterEach, expect, test } from 'vitest';
import type { PracticesReport } from '../../shared/src/practices-report';
import { folderWith, grainline, refused } from '../cli/run';
import { serving } from '../judge/project';
import { cleanUp, edit, HOOK_MS, soon } from '../lsp/editor';
import { judgedProject } from '../support/judged';
import { graph, practised, withVars } from './project';

const SHOP = graph({ stg_a: 'app.a', stg_b: 'stg_a', stg_c: 'stg_b', fct_d: 'stg_c app.b' });
const RULE = 'staging_reads_staging';
const FAMILY = 'practice_exception';

afterEach(cleanUp, HOOK_MS);

async function reportOf(root: string, flags = ''): Promise<PracticesReport> {
  return JSON.parse(
    (await grainline(root, `practices --format json ${flags}`.trim())).out,
  ) as PracticesReport;
}

test('ranks by class and then by reach, and totals the coverage', async () => {
  const root = folderWith({ ...SHOP, 'models/a.yml': 'models: [{ name: stg_a, description: x }]' });
  const { findings, documentation } = await reportOf(root, '--only enforce,adjudicate');
  expect(findings.map((it) => [it.class, it.subject, it.reach.models])).toEqual([
    ['enforce', 'fct_d', 0],
    ['adjudicate', 'stg_b', 2],
    ['adjudicate', 'stg_c', 1],
  ]);
  expect(documentation).toMatchObject({ models: 4, covered: 1, percent: 25, target: 100 });
  const selected = await reportOf(root, `--only ${RULE} --select stg_c`);
  expect(selected.findings.map(({ subject }) => subject)).toEqual(['stg_c']);
  const { out } = await grainline(root, 'practices');
  expect(out).toContain(`models/stg_b.sql:1:19 ${RULE}, reaches 2 models`);
  expect(out).toMatch(/described +1 of 4 models +25% \(target 100%\) +staging 33%, marts 0%/);
});

test.each([
  ['', 0],
  [' --fail-on warning', 1],
  [' --fail-on warning --no-fail', 0],
  [' --fail-on info --only adjudicate', 0],
])('practices%s exits %i', async (flags, code) => {
  expect(await grainline(folderWith(SHOP), `practices${flags}`)).toMatchObject({ code });
});

test('bad input is named with its line', async () => {
  const given = (files: Record<string, string>) =>
    grainline(folderWith({ ...SHOP, ...files }), 'practices');
  await refused(
    grainline(folderWith(SHOP), 'practices --only enforced'),
    'is no class or practice',
  );
  await refused(
    given(withVars('models_fanout_threshold: many')),
    /dbt_project.yml:5:\d+: .*expected a number/,
  );
  await refused(given(withVars('exclude_paths_from_project: ["("]')), 'regular expressions');
  await refused(given({ 'grainline.yml': 'practices: [strict]' }), 'grainline.yml:1');
  const { err } = await given({
    'seeds/dbt_project_evaluator_exceptions.csv':
      'fct_name,column_name,id_to_exclude\nfct_root_model,child,x\nfct_staging_dependent_on_staging,kid,x\n',
  });
  expect(err).toMatch(/csv:2:1: .*fct_root_models[^]*csv:3:1: .*"kid" is not one of parent/);
});

test('a judge is asked when named or when practices are on, and its answer annotates', async () => {
  const { env } = await serving({ answer: () => 'deliberate' });
  const root = folderWith(SHOP);
  const asks = async (at: string) =>
    (await grainline(at, 'judge --print-state', env)).out.includes(`# ${FAMILY}`);
  expect(await asks(root)).toBe(false);
  expect(await asks(folderWith({ ...SHOP, 'grainline.yml': 'practices: true' }))).toBe(true);
  expect((await grainline(root, `judge ${FAMILY}`, env)).out).toContain('2 questions answered');
  const { findings } = await reportOf(root, `--only ${RULE}`);
  expect(findings[0]).toMatchObject({
    message: expect.stringMatching(/This looks deliberate \(judged 0\.90\)\.$/),
    exception: { answer: 'deliberate' },
  });
  const { out } = await grainline(root, `review --list --family ${FAMILY}`);
  expect(out).toContain('stg_b');
});

test.each(['expected', 'deliberate', 'missing_layer', 'real_problem', 'cannot_tell'])(
  'the answer %s reaches findings on a source and an exposure, and none that is exact',
  (answer) => {
    const files = graph({
      ...{ stg_a: 'app.a', fct_b: 'app.a' },
      'models/e.yml': `exposures: [{ name: board, depends_on: ["ref('m')"] }]`,
      'models/m.sql': "{{ config(materialized='view') }} select 1 from raw.a",
    });
    const project = judgedProject(files, ({ family }) =>
      family.name === FAMILY ? answer : undefined,
    );
    const annotated = practised({}, project).filter(
      ({ exception }) => exception?.answer === answer,
    );
    expect(annotated.map(({ node }) => node.label)).toEqual(
      answer === 'cannot_tell' ? [] : ['app.a', 'board'],
    );
  },
);

test('the editor shows them once they are turned on, and follows a save', async () => {
  const file = 'models/stg_b.sql';
  const editor = await edit({ ...SHOP, 'grainline.yml': 'practices: [adjudicate]' });
  await soon(() => editor.squiggles(file, RULE)).toEqual(["ref('stg_a')"]);
  expect(editor.diagnostics(file, RULE)).toMatchObject([{ severity: 4 }]);
  await editor.type(file, 'select 1 as id');
  await editor.save(file);
  await soon(() => editor.squiggles(file, RULE)).toEqual([]);
});
