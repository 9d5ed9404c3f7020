import { afterEach, expect, test, vi } from 'vitest';
import { checkProject, jsonReport } from '../../server/src/cli/check/report';
import { Progress } from '../../server/src/lsp/status';
import { RULES } from '../../server/src/rules/catalogue';
import { selfComparison } from '../../server/src/rules/joins/self-comparison';
import type { Rule } from '../../server/src/rules/rule';
import { Comparison } from '../../server/src/workspace/comparison/comparison';
import { Findings } from '../../server/src/workspace/findings/findings';
import * as migrations from '../../server/src/workspace/migrations/search';
import { checkWholeProject } from '../../server/src/workspace/findings/project-checks';
import { failedChecks } from '../../server/src/workspace/findings/rule-failures';
import { projectWith, ROOT, type TestProject } from '../support/project';

const TWO_FAULTS = "select order_id from {{ ref('orders') }} where total = total or coupon = null";
const FILES = { 'models/a.sql': TWO_FAULTS, 'models/b.sql': TWO_FAULTS };

const brittle: Rule = {
  ...selfComparison,
  *check(context) {
    if (context.node.name === 'a' && context.config.mended !== true) throw new TypeError('boom');
    yield* selfComparison.check(context);
  },
};
const rules = RULES.map((rule) => (rule === selfComparison ? brittle : rule));
const GAP = {
  path: 'models/a.sql',
  status: 'partial',
  reason: 'the rule self_comparison failed: boom',
};

afterEach(() => vi.restoreAllMocks());

function boom(): never {
  throw new TypeError('boom');
}

function check({ analysis }: TestProject) {
  const { findings, coverage } = jsonReport(checkProject({ analysis, nodes: analysis.checked() }));
  return { found: findings.map(({ model, rule }) => `${model} ${rule}`), gaps: coverage.gaps };
}

test('a rule that throws costs only that rule on that model, and is a gap in the report', () => {
  const sound = check(projectWith(FILES));
  expect(sound.found).toEqual(
    expect.arrayContaining(['a self_comparison', 'a null_unsafe_comparison', 'b self_comparison']),
  );
  expect(check(projectWith(FILES, { rules }))).toEqual({
    found: sound.found.filter((each) => each !== 'a self_comparison'),
    gaps: [GAP],
  });
});

test("the editor's status lists the gap", () => {
  const { analysis } = projectWith(FILES, { rules });
  const progress = new Progress(analysis);
  progress.expect(analysis.checked());
  for (const { id } of analysis.checked()) progress.note(id, analysis.digest(id));
  expect(progress.status()).toMatchObject({ read: 1, partial: 1, gaps: [GAP] });
});

test("the model's children keep its facts", () => {
  const child = { 'models/c.sql': "select * from {{ ref('a') }}" };
  const [sound, failing] = [{}, { rules }].map((options) => {
    const { analysis, node } = projectWith({ ...FILES, ...child }, options);
    return analysis.summary(node('c').id);
  });
  expect(failing?.columns).toHaveLength(1);
  expect(failing).toEqual(sound);
});

test('the gap closes with an edit that the rule can bear', () => {
  const project = projectWith(FILES, { rules });
  expect(check(project).gaps).toEqual([GAP]);
  project.analysis.host.setBuffer(`${ROOT}/models/a.sql`, `{{ config(mended=true) }}${TWO_FAULTS}`);
  expect(check(project)).toEqual(check(projectWith(FILES)));
});

test('a hole in the model does not hide that a rule failed', () => {
  const files = { 'models/a.sql': `${TWO_FAULTS} and {{ missing_macro() }}` };
  const [{ reason }] = check(projectWith(files, { rules })).gaps;
  expect(reason).toContain('missing_macro');
  expect(reason).toContain(GAP.reason);
});

test('a check that needs no plan costs only itself too', () => {
  const project = projectWith({ ...FILES, 'models/c.sql': "select 1 as n from {{ ref('gone') }}" });
  vi.spyOn(project.analysis.project, 'absence').mockImplementation(boom);
  const { found, gaps } = check(project);
  expect(found).toEqual(check(projectWith(FILES)).found);
  expect(gaps).toContainEqual({
    ...GAP,
    path: 'models/c.sql',
    reason: 'the check of refs failed: boom',
  });
});

test('a report that cannot be placed costs only itself', () => {
  const misplacing: Rule = {
    ...selfComparison,
    *check(context) {
      for (const report of selfComparison.check(context))
        yield context.node.name === 'a'
          ? Object.defineProperty({ ...report }, 'related', { get: boom })
          : report;
    },
  };
  const options = { rules: RULES.map((rule) => (rule === selfComparison ? misplacing : rule)) };
  expect(check(projectWith(FILES, options))).toEqual(check(projectWith(FILES, { rules })));
});

test('the check of migrations costs only itself, and does not pass for done', () => {
  const sound = check(projectWith(FILES));
  vi.spyOn(migrations, 'search').mockImplementation(boom);
  const project = projectWith(FILES);
  expect(check(project)).toEqual({
    found: sound.found,
    gaps: [{ ...GAP, path: 'dbt_project.yml', reason: 'the check of migrations failed: boom' }],
  });
  const { classes } = checkWholeProject(new Findings(project.analysis));
  expect(classes.filter(({ name }) => /migrations/i.test(name))).toMatchObject([
    { status: 'not_run' },
  ]);
});

test('the check of versions costs only one model, even a deleted one, until it is next made', () => {
  const published = (...names: string[]) =>
    projectWith(
      Object.fromEntries(
        names.map((name) => [`models/${name}.sql`, "{{ config(access='public') }} select 1 as n"]),
      ),
    );
  const [before, { analysis }] = [published('a', 'b'), published()];
  const comparison = new Comparison(analysis, before.analysis);
  const of = comparison.of.bind(comparison);
  vi.spyOn(comparison, 'of').mockImplementation((id) => (id.endsWith('.a') ? boom() : of(id)));
  const source = new Findings(analysis);
  expect(checkWholeProject(source, comparison).findings).toMatchObject([
    { rule: 'unversioned_breaking_change', node: { name: 'b' } },
  ]);
  expect(failedChecks(analysis)).toMatchObject([
    { file: `${ROOT}/models/a.sql`, reason: 'the check of versions failed: boom' },
  ]);
  checkWholeProject(source);
  expect(failedChecks(analysis)).toEqual([]);
});
