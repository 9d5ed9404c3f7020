import { describe, expect, it } from 'vitest';
import { checkProject, jsonReport } from '../../../server/src/cli/check/report';
import { heldLines } from '../../../server/src/cli/check/text-report';
import { canFail } from '../../../server/src/workspace/findings/findings';
import { gatesOf } from '../../../server/src/workspace/judged/gate';
import { judgedProject, judgmentFiles, type Answer, type Answering } from '../../support/judged';
import { projectWith, type TestProject } from '../../support/project';
import { RAW_TABLES } from './structure-specimens';

const model = (sql: string, yaml = '') => ({
  ...RAW_TABLES,
  'models/m.sql': sql,
  'models/m.yml': `models:\n  - name: m\n${yaml}`,
});
const saying =
  (answers: Record<string, Answer>): Answering =>
  ({ family, about }) =>
    answers[`${family.name} ${about.join()}`];
const judgedIn = ({ findings, node }: TestProject) =>
  findings.of(node('m').id).filter(({ judged }) => judged);
const found = (files: Record<string, string>, answers: Record<string, Answer>) =>
  judgedIn(judgedProject(files, saying(answers))).map(
    ({ rule, about }) => `${rule} ${about?.join()}`,
  );

const STAGED = `select ticket_id, agent_id from {{ ref('tickets') }}`;
const GROUPED = `select customer_id, total, max(order_id) as id from {{ ref('orders') }} group by 1, 2`;
const JOINED = `select t.ticket_id, r.minutes_spent from {{ ref('tickets') }} t
  join {{ ref('ticket_replies') }} r on r.ticket_id = t.ticket_id`;
const UNIQUE = '    columns:\n      - { name: ticket_id, data_tests: [unique] }\n';

describe('the judged rules', () => {
  it.each([
    [0.35, []],
    [0.36, ['grain_unresolved agent_id']],
    [0.69, ['grain_unresolved agent_id']],
    [0.7, []],
  ])('grain_unresolved at %s', (p, expected) => {
    expect(found(model(STAGED), { 'key_membership agent_id': p })).toEqual(expected);
  });

  it('finds a measure in the grain from 0.80 on, unless its type is no number', () => {
    const at = (measure: number) => ({ 'column_role total': { measure } });
    expect(found(model(GROUPED), at(0.8))).toEqual(['measure_inside_grain total']);
    expect(found(model(GROUPED), at(0.79))).toEqual([]);
    expect(found(model(GROUPED.replace('total', 'total::text as total')), at(0.9))).toEqual([]);
    expect(found(model(GROUPED), { 'column_role id': 'measure' })).toEqual([]);
  });

  it('finds an identifier outside an exact or a judged grain, and none without a grain', () => {
    const role = { 'column_role agent_id': 'identifier', 'column_role ticket_id': 'identifier' };
    const grain = { 'key_membership ticket_id': 0.9, 'key_membership agent_id': 0.25 };
    expect(found(model(STAGED), role)).toEqual([]);
    expect(found(model(STAGED, UNIQUE), role)).toEqual(['identifier_outside_grain agent_id']);
    const [finding] = judgedIn(judgedProject(model(STAGED), saying({ ...role, ...grain })));
    expect(finding?.message).toMatch(/the judged grain is `ticket_id`.*\(judged 0\.75\)$/);
  });

  it("lands on a column's name, not on the star that passes it on", () => {
    const sql = `with final as (${GROUPED}) select * from final`;
    const [finding] = judgedIn(
      judgedProject(model(sql), saying({ 'column_role total': 'measure' })),
    );
    expect(sql.slice(finding?.place.start, finding?.place.end)).toBe('total');
  });

  it('finds a hop that multiplies rows, on its join', () => {
    const project = judgedProject(
      model(JOINED),
      saying({ 'edge_grain tickets': 'silently_multiplied' }),
    );
    const [finding] = judgedIn(project);
    expect(finding).toMatchObject({ rule: 'hop_multiplies_rows', severity: 'info' });
    expect(JOINED.slice(finding?.place.start)).toMatch(/^join /);
  });

  it('gives way to a uniqueness test', () => {
    const answers = {
      'edge_grain tickets': 'silently_multiplied',
      'key_membership ticket_id': 0.5,
    };
    expect(found(model(JOINED), answers)).toHaveLength(2);
    expect(found(model(JOINED, UNIQUE), answers)).toEqual([]);
  });

  it('rests on no stale answer, and survives reformatting', () => {
    const store = judgmentFiles(model(STAGED), saying({ 'key_membership agent_id': 0.5 }));
    const after = (sql: string) => judgedIn(projectWith({ ...model(sql), ...store }));
    expect(after(`\n${STAGED.replace('select', 'SELECT\n')}`)).toHaveLength(1);
    expect(after(STAGED.replace('agent_id', 'priority as agent_id'))).toEqual([]);
    expect(after(`${STAGED} -- noqa: GRAINLINE_GRAIN_UNRESOLVED`)[0]?.suppressedBy?.kind).toBe(
      'noqa',
    );
  });
});

describe('the gate', () => {
  const store = judgmentFiles(
    model(JOINED),
    saying({ 'edge_grain tickets': 'silently_multiplied' }),
  );
  const FAIL = 'act: { queue: "p > 0.6", fail: "p > 0.85" }';
  let serial = 0;
  const head = () => ({ v: 1, id: `v${(serial += 1)}`, at: '2026-01-01T00:00:00Z', by: 'human' });
  const verdicts = (count: number, fields: object = {}) =>
    Array.from({ length: count }, () => ({
      ...head(),
      ...{ type: 'verdict', subject: `s${serial}`, evidence: 'e', verdict: 'agree' },
      ...{ family: 'edge_grain', version: 1, ...fields },
    }));
  const open = (setting: string, records: readonly object[] = [], more = '') =>
    projectWith({
      ...model(JOINED),
      ...store,
      'grainline.yml': `rules:\n  hop_multiplies_rows: { ${setting} }\n${more}`,
      '.grainline/verdicts/a.jsonl': records.map((each) => JSON.stringify(each)).join('\n'),
    });
  const outcome = (...given: Parameters<typeof open>) =>
    judgedIn(open(...given)).map((each) => [each.judged?.action, each.severity, canFail(each)]);
  const [QUEUED, FAILS] = [[['queue', 'info', false]], [['fail', 'error', true]]];

  it('opens at 20 human verdicts on the family', () => {
    expect(outcome(FAIL, verdicts(19))).toEqual(QUEUED);
    expect(outcome(FAIL, verdicts(20))).toEqual(FAILS);
    expect(outcome(FAIL, verdicts(3), 'gating: { min_adjudications: 3 }')).toEqual(FAILS);
  });

  it.each([
    ['labels', { by: 'label' }],
    ['agents', { by: 'agent' }],
    ['another family', { family: 'column_role' }],
    ['another version', { version: 2 }],
    ['exact findings', { family: undefined, version: undefined, rule: 'hop_multiplies_rows' }],
  ])('is not opened by verdicts of %s', (_, fields) => {
    expect(outcome(FAIL, [...verdicts(19), ...verdicts(200, fields)])).toEqual(QUEUED);
  });

  it('counts a subject once, and no verdict that was undone', () => {
    expect(outcome(FAIL, verdicts(30, { subject: 'same' }))).toEqual(QUEUED);
    const twenty = verdicts(20);
    const undo = { ...head(), type: 'undo', undoes: twenty[0]?.id };
    expect(outcome(FAIL, [...twenty, undo])).toEqual(QUEUED);
  });

  it('is not got around by a severity', () => {
    for (const severity of ['error', 'warning'])
      expect(outcome(`severity: ${severity}`, verdicts(19))).toEqual(QUEUED);
    expect(outcome('severity: error', verdicts(20))).toEqual(FAILS);
    expect(outcome('severity: error, act: { fail: "p > 0.95" }', verdicts(20))).toEqual(QUEUED);
  });

  it('acts by the thresholds', () => {
    expect(outcome('', verdicts(20))).toEqual(QUEUED);
    expect(outcome('act: { fail: "p > 0.9" }', verdicts(20))).toEqual(QUEUED);
    expect(outcome('act: { fail: "p >= .9" }', verdicts(20))).toEqual(FAILS);
    expect(outcome('act: { queue: "p > 0.95" }')).toEqual([]);
    expect(outcome('severity: "off"')).toEqual([]);
    expect(outcome(`${FAIL}, select: orders`, verdicts(20))).toEqual(QUEUED);
  });

  it('says in the report that it is shut', () => {
    const { analysis } = open(FAIL, verdicts(19));
    const checked = checkProject({ analysis, nodes: analysis.checked() });
    expect(heldLines(checked).join()).toMatch(/fail acts as queue.*edge_grain has 19 of the 20/);
    expect(jsonReport(checked).findings.flatMap(({ judged }) => judged ?? [])).toMatchObject([
      {
        family: 'edge_grain',
        probability: 0.9,
        action: 'queue',
        held: { verdicts: 19, needed: 20 },
      },
    ]);
  });

  it('takes a verdict on a finding as the verdict on its judgment', () => {
    const [{ id, evidence } = {}] = judgedIn(open(''));
    const fields = { subject: id, evidence, verdict: 'disagree' };
    const bare = verdicts(1, { ...fields, family: undefined, version: undefined });
    for (const records of [bare, [...bare, ...verdicts(1, fields)]]) {
      const project = open('', records);
      expect(judgedIn(project)[0]?.suppressedBy?.kind).toBe('verdict');
      const gate = gatesOf(project.analysis).find(({ family }) => family === 'edge_grain');
      expect(gate).toMatchObject({ verdicts: 1, needed: 20, earned: false });
    }
  });
});
