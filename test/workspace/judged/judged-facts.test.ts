import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { inventoryText } from '../../../server/src/cli/reading/inventory-text';
import { EXAMPLE_PROJECT } from '../../../server/src/rules/example-project';
import { Analysis } from '../../../server/src/workspace/analysis';
import { Comparison } from '../../../server/src/workspace/comparison/comparison';
import { canonicalPath } from '../../../server/src/workspace/files/disk';
import { createDiskHost } from '../../../server/src/workspace/files/disk-host';
import { Findings } from '../../../server/src/workspace/findings/findings';
import { inventoryOf } from '../../../server/src/workspace/inventory';
import { judgedFactsOf } from '../../../server/src/workspace/judged/facts';
import { FAMILIES } from '../../../server/src/workspace/judged/families';
import { judgedIn } from '../../../server/src/workspace/judged/judged';
import {
  asksIn,
  judgedProject,
  judgmentFiles,
  judgmentOf,
  type Answer,
  type Answering,
} from '../../support/judged';
import { allFindings, projectWith, type TestProject } from '../../support/project';
import { RAW_TABLES } from './structure-specimens';

const model = (sql: string) => ({ ...RAW_TABLES, 'models/m.sql': sql });
const saying =
  (answers: Record<string, Answer>): Answering =>
  ({ family, about }) =>
    answers[`${family.name} ${about.join()}`];
const factsIn = ({ analysis, node }: TestProject) =>
  judgedFactsOf(analysis, node('m')).map((it) => `${it.kind} ${it.text} ${it.probability}`);

const SQL = `select ticket_id, agent_id, nullif(notes, '') as notes
from {{ ref('tickets') }} where priority > 0`;
const ANSWERS = {
  'key_membership ticket_id': 0.95,
  'key_membership agent_id': 0.25,
  'column_role agent_id': 'foreign_key',
  'column_role notes': 'other',
  'null_meaning notes': 'unknown_value',
  'predicate_intent tickets.priority > 0': 'data_quality_workaround',
};

describe('judged facts', () => {
  it('show in the inventory with their probability, apart from the exact facts', () => {
    const { analysis, node } = judgedProject(model(SQL), saying(ANSWERS));
    const { judged, ...exact } = inventoryOf(analysis, node('m'));
    const plain = projectWith(model(SQL));
    expect(exact).toEqual(inventoryOf(plain.analysis, plain.node('m')));
    expect(judged?.at(-1)?.range?.start).toEqual({ line: 2, column: 33 });
    const lines = inventoryText([{ ...exact, judged }]).join('\n');
    const text = stripVTControlCharacters(lines).replaceAll('`', '').replace(/\s+/g, ' ');
    expect(text).toContain('one row per ticket_id (judged 0.75)');
    expect(text).toContain('role: foreign key (judged 0.90)');
    expect(text).toContain('NULL: unknown value (judged 0.90)');
    expect(text).toContain('tickets.priority > 0: data quality workaround (judged 0.90)');
    expect(text).not.toContain('other');
  });

  it('give no grain while a candidate is unresolved or unanswered', () => {
    const kept = { 'key_membership ticket_id': 0.95 };
    for (const answers of [kept, { ...kept, 'key_membership agent_id': 0.5 }])
      expect(factsIn(judgedProject(model(SQL), saying(answers)))).toEqual([]);
  });

  it('feed no exact rule', () => {
    const files = {
      ...model(`select ticket_id, reply_no from {{ ref('ticket_replies') }}`),
      'models/child.sql': `select sum(o.total) as total from {{ ref('orders') }} o
        join {{ ref('m') }} m on m.ticket_id = o.order_id`,
    };
    const judged = judgedProject(files, ({ family }) =>
      family.name === 'key_membership' ? 0.99 : undefined,
    );
    expect(factsIn(judged)).toEqual(['grain reply_no, ticket_id 0.99']);
    expect(allFindings(judged)).toEqual(allFindings(projectWith(files)));
  });

  it('cost nothing where none is stored', () => {
    const spies = FAMILIES.map((family) => vi.spyOn(family, 'ask'));
    onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
    const project = projectWith(model(SQL));
    allFindings(project);
    inventoryOf(project.analysis, project.node('m'));
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  });
});

describe('a diff', () => {
  const was = `select order_id, total as size from {{ ref('orders') }}`;
  const now = was.replace('total', `coupon`);
  const compared = (
    sql: string,
    answers: Record<string, Answer>,
    old: Record<string, Answer>,
    base = was,
  ) => {
    const store = {
      ...judgmentFiles(model(base), saying(old)),
      ...judgmentFiles(model(sql), saying(answers)),
    };
    const present = projectWith({ ...model(sql), ...store });
    const comparison = new Comparison(present.analysis, projectWith(model(base)).analysis);
    return { changes: comparison.all().changes, exact: comparison.of(present.node('m').id) };
  };
  const measure = { 'column_role size': 'measure' };
  const roles = (...given: Parameters<typeof compared>) =>
    compared(...given).changes.filter(({ kind }) => kind === 'role_changed');

  it('has a changed role, which no rule sees', () => {
    const { changes, exact } = compared(now, { 'column_role size': { dimension: 0.85 } }, measure);
    expect(changes.filter((change) => !exact.includes(change))).toMatchObject([
      {
        kind: 'role_changed',
        level: 'major',
        message:
          'The role of `size` changed from measure (judged 0.90) to dimension (judged 0.85).',
        judged: { family: 'column_role', probability: 0.85, earned: false },
      },
    ]);
  });

  it('has none unless both sides are judged with confidence, and the column changed', () => {
    const dimension = { 'column_role size': 'dimension' };
    expect(roles(now, dimension, {})).toEqual([]);
    expect(roles(now, { 'column_role size': { dimension: 0.7 } }, measure)).toEqual([]);
    expect(roles(was.replace('order_id', 'order_id, status'), dimension, measure)).toEqual([]);
  });

  it('says what a new filter and a new column are judged to be', () => {
    const sql = `${was.replace('order_id', 'order_id, status')} where total > 0`;
    const answers = {
      'predicate_intent orders.total > 0': 'business_rule',
      'column_role status': 'status',
    };
    const { changes, exact } = compared(sql, answers, {});
    const text = changes.map(({ message }) => message).join('\n');
    expect(text).toContain('The intent of `orders.total > 0`: business rule (judged 0.90).');
    expect(text).toContain('`status` was added. Its role: status (judged 0.90).');
    expect(exact.map(({ message }) => message).join()).not.toContain('judged');
  });

  it('has a changed judged grain', () => {
    const base = `select t.ticket_id from {{ ref('tickets') }} t`;
    const sql = `${base.replace('t.ticket_id', 't.ticket_id, r.reply_no')}
      join {{ ref('ticket_replies') }} r on r.ticket_id = t.ticket_id`;
    const old = { 'key_membership ticket_id': 0.9 };
    const { changes } = compared(sql, { ...old, 'key_membership reply_no': 0.8 }, old, base);
    expect(changes.find(({ kind }) => kind === 'grain_changed')).toMatchObject({
      before: 'one row per `ticket_id` (judged 0.90)',
      after: 'one row per `reply_no` and `ticket_id` (judged 0.80)',
    });
  });
});

describe('the store', () => {
  function onDisk() {
    const root = canonicalPath(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-judged-')));
    onTestFinished(() => fs.rmSync(root, { recursive: true }));
    for (const [file, text] of Object.entries({ ...EXAMPLE_PROJECT, ...model(SQL) })) {
      fs.mkdirSync(path.dirname(`${root}/${file}`), { recursive: true });
      fs.writeFileSync(`${root}/${file}`, text);
    }
    const open = () => new Analysis(root, createDiskHost(), { now: 0 });
    const analysis = open();
    const question = asksIn({ analysis }, 'predicate_intent')[0]?.questions[0];
    if (!question) throw new Error('nothing is asked');
    return { root, open, analysis, question, node: question.node, judged: judgedIn(analysis) };
  }

  it('keeps an answer for its judging model, until the state changes', () => {
    const { open, analysis, question, node, judged } = onDisk();
    expect(judgedFactsOf(analysis, node)).toEqual([]);
    judged.record([judgmentOf(question, 'scope_limit')]);
    judged.record([{ ...judgmentOf(question, 'business_rule'), asked: 'another' }]);
    expect(judgedFactsOf(analysis, node)).toMatchObject([{ answer: 'scope_limit' }]);
    const again = judgedIn(open());
    expect(['jev-latest', 'third'].map((it) => again.isAnswered(question, it))).toEqual([
      true,
      false,
    ]);

    const yaml = `${analysis.project.root}/seeds/properties.yml`;
    fs.appendFileSync(yaml, 'models:\n  - { name: m, description: Urgent tickets. }\n');
    analysis.host.fileChanged(yaml);
    expect(judged.of(node)).toMatchObject([{ stale: true }]);
    expect(judgedFactsOf(analysis, node)).toEqual([]);
  });

  it('withdraws a fact that a person disagrees with, until that is undone', () => {
    const { analysis, question, node, judged } = onDisk();
    judged.record([judgmentOf(question, 'scope_limit')]);
    const { verdicts } = new Findings(analysis);
    const { subject, stateHash: evidence } = question;
    verdicts.record({ subject, evidence, verdict: 'disagree', by: 'agent' });
    expect(judgedFactsOf(analysis, node)).toHaveLength(1);
    verdicts.record({ subject, evidence, verdict: 'disagree', by: 'human' });
    expect(judgedFactsOf(analysis, node)).toEqual([]);
    verdicts.undo(subject);
    expect(judgedFactsOf(analysis, node)).toHaveLength(1);
  });

  it('skips a torn line and an unknown option, and refuses a newer format', () => {
    const { root, open, question, node, judged } = onDisk();
    const sound = judgmentOf(question, 'scope_limit');
    judged.record([sound, { ...sound, probabilities: { constructor: 1 } }]);
    const folder = `${root}/.grainline/judgments`;
    fs.appendFileSync(`${folder}/${fs.readdirSync(folder).join()}`, '=======\n{"v":1,"ty');
    fs.writeFileSync(`${folder}/z.jsonl`, '{"v":99}\n');
    const again = judgedIn(open());
    expect(again.of(node)).toMatchObject([{ answer: 'scope_limit', stale: false }]);
    expect(again.faults().map(({ message }) => message)).toEqual(
      [/conflict marker/, /not a whole JSON/, /format 99/].map((it): unknown =>
        expect.stringMatching(it),
      ),
    );
  });
});
