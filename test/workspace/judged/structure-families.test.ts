import { describe, expect, it } from 'vitest';
import { batchesOf } from '../../../server/src/workspace/judged/batches';
import { STRUCTURE_FAMILIES } from '../../../server/src/workspace/judged/families/structure';
import type { Family } from '../../../server/src/workspace/judged/family';
import { shortHash } from '../../../server/src/workspace/short-hash';
import { asksIn } from '../../support/judged';
import { projectWith } from '../../support/project';
import { RAW_TABLES, SPECIMENS } from './structure-specimens';

/** A new wording or state needs a new version and a new entry. Old entries are never edited. */
const WORDINGS: Record<string, string> = {
  'key_membership 1': 'd6f206a3a7a4',
  'column_role 1': '22c2ff84abed',
  'null_meaning 1': '10f9b3af444c',
  'predicate_intent 1': 'f86d02a646c7',
  'edge_grain 1': '7aea140cb3f1',
};

function asked(family: string, sql: string, yaml = '', model = 'm') {
  const files = {
    ...RAW_TABLES,
    [`models/${model}.sql`]: sql,
    'models/m.yml': `models:\n  - name: ${model}\n${yaml}`,
  };
  return asksIn(projectWith(files), family);
}

const questions = (...given: Parameters<typeof asked>) =>
  asked(...given).flatMap((ask) => ask.questions);
const subjects = (...given: Parameters<typeof asked>) =>
  questions(...given).map(({ about }) => about.join());
const labels = (...given: Parameters<typeof asked>) =>
  Object.fromEntries(questions(...given).map(({ about, label }) => [about.join(), label]));

/** Each is a request's state and question, with the answer that it should get. */
function trialsOf({ name, type, options }: Family) {
  return (SPECIMENS[name] ?? []).flatMap(({ model, description, sql, answers }) => {
    const asks = asked(name, sql, `    description: ${description}\n`, model);
    return Object.entries(answers).map(([about, expected]) => {
      const isIt = (question: { about: readonly string[] }) => question.about.join() === about;
      const ask = asks.find((each) => each.questions.some(isIt));
      if (!ask) throw new Error(`${name} asks nothing about ${about} in ${model}`);
      const { instructions } = ask.questions.find(isIt) ?? {};
      return { expected, state: ask.state, question: { type, instructions, criteria: options } };
    });
  });
}

describe.each(STRUCTURE_FAMILIES)('$name', (family) => {
  const options = Object.keys(family.options);

  it('has a test state for each answer', async () => {
    const trials = trialsOf(family);
    expect(new Set(trials.map(({ expected }) => expected))).toEqual(new Set(options));
    const lines = trials.map((trial) => `${JSON.stringify(trial)}\n`).join('');
    await expect(lines).toMatchFileSnapshot(`trials/${family.name}.jsonl`);
  });

  it('changes its wording only with its version', () => {
    const sent = trialsOf(family).map(({ state, question }) => [state, question]);
    expect(shortHash(JSON.stringify(sent))).toBe(WORDINGS[`${family.name} ${family.version}`]);
  });

  it('offers a portable choice with a way out', () => {
    expect(options.length).toBeLessThanOrEqual(26);
    expect(options.at(-1)).toMatch(family.type === 'noul' ? /^false$/ : /^(?:other|cannot_tell)$/);
  });

  it('asks the same however the SQL is spelled, and sends no comment', () => {
    const plain = `select t.ticket_id, t.agent_id, nullif(t.notes, '') as notes, r.minutes_spent
      from {{ ref('tickets') }} t left join {{ ref('ticket_replies') }} r on r.ticket_id = t.ticket_id
      where t.state != 'spam' and coalesce(t.priority, 0) > 1`;
    const respelled = `-- a private remark\r
      WITH Source AS (SELECT * FROM {{ ref("tickets") }}),\r
      final AS (SELECT\tSOURCE.TICKET_ID\n, source.agent_id /* another */
        , NULLIF( source.notes,'' ) NOTES, x.minutes_spent
      FROM source LEFT OUTER JOIN {{ ref('ticket_replies') }} AS x ON (source.ticket_id=x.ticket_id)
      WHERE (source.STATE <> 'spam') AND IFNULL(source.priority,0)>1) SELECT * FROM final`;
    const [first, second] = [plain, respelled].map((sql) =>
      asked(family.name, sql).map(({ state, questions: each }) => ({
        state,
        names: each.map(({ subject, stateHash }) => [subject, stateHash]),
      })),
    );
    expect(first).not.toEqual([]);
    expect(second).toEqual(first);
  });
});

const TICKETS = `from {{ ref('tickets') }}`;
const UNIQUE = '    columns:\n      - { name: ticket_id, data_tests: [unique] }\n';

describe('key_membership', () => {
  it('asks nothing where the SQL proves a key', () => {
    expect(subjects('key_membership', `select agent_id ${TICKETS} group by 1`)).toEqual([]);
    expect(subjects('key_membership', `select order_id from {{ ref('orders') }}`)).toEqual([]);
  });

  it("is labelled by the model's test, which the state does not give away", () => {
    const sql = `select ticket_id, agent_id, notes, 1 as shop_id ${TICKETS}`;
    expect(labels('key_membership', sql, UNIQUE)).toEqual({ ticket_id: 'true', agent_id: 'false' });
    expect(asked('key_membership', sql, UNIQUE)[0]?.state).toEqual(
      asked('key_membership', sql)[0]?.state,
    );
  });
});

describe('column_role', () => {
  it('leaves out constants, and is labelled by tests', () => {
    const yaml = `${UNIQUE}      - name: agent_id
        data_tests: [{ relationships: { arguments: { to: "ref('agents')", field: agent_id } } }]\n`;
    expect(
      labels('column_role', `select ticket_id, agent_id, notes, 'x' as k ${TICKETS}`, yaml),
    ).toStrictEqual({ ticket_id: 'identifier', agent_id: 'foreign_key', notes: undefined });
  });

  it('keeps all batches but one when a column is added', () => {
    const columns = Array.from({ length: 80 }, (_, index) => ({ name: `c${index}` }));
    const before = batchesOf(columns).map((batch) => JSON.stringify(batch));
    const after = batchesOf([{ name: 'added' }, ...columns.toReversed()]);
    const kept = after.map((batch) => JSON.stringify(batch));
    expect(before.filter((batch) => !kept.includes(batch))).toHaveLength(1);
    expect(after.flat()).toHaveLength(81);
    expect(Math.max(...after.map((batch) => batch.length))).toBeLessThanOrEqual(10);
  });

  it('stays small where each CTE doubles an expression', () => {
    const steps = Array.from(
      { length: 60 },
      (_, index) => `s${index + 1} as (select n + n * n as n from s${index})`,
    );
    const sql = `with s0 as (select priority as n ${TICKETS}), ${steps.join()} select n from s60`;
    const [ask] = asked('column_role', sql);
    expect(JSON.stringify(ask?.state).length).toBeLessThan(500);
  });
});

it('null_meaning asks only of columns where NULL is known to arise', () => {
  const sql = `select ticket_id, nullif(notes, '') as notes, null as nothing ${TICKETS}`;
  expect(subjects('null_meaning', sql)).toEqual(['notes']);
});

describe('predicate_intent', () => {
  it('leaves out what the plan explains', () => {
    const sql = `select t.ticket_id ${TICKETS} t
      left join {{ ref('customers') }} c on c.customer_id = t.agent_id
      where 1 = 1 and c.customer_id is null and t.priority > 0
      qualify row_number() over (partition by t.ticket_id order by t.opened_at) = 1`;
    expect(subjects('predicate_intent', sql)).toEqual(['tickets.priority > 0']);
  });

  it('holds the dates that are written, and not the time of the run', () => {
    const sql = `select ticket_id ${TICKETS}
      where opened_at > '{{ "2020-01-01" }}' and closed_at < '{{ run_started_at }}'`;
    expect(subjects('predicate_intent', sql)).toEqual([
      "tickets.opened_at > '2020-01-01'",
      "tickets.closed_at < '<a computed date>'",
    ]);
  });

  it('never holds the value of an environment variable', () => {
    const sql = `select ticket_id ${TICKETS} where notes <> '{{ env_var("PATH") }}' and priority > 0`;
    expect(subjects('predicate_intent', sql)).toEqual(['tickets.priority > 0']);
  });
});

describe('edge_grain', () => {
  const replies = `{{ ref('ticket_replies') }}`;
  const joined = (side: string, on = 'r.ticket_id = t.ticket_id') =>
    `select t.ticket_id ${TICKETS} t join ${side} r on ${on}`;

  it.each([
    ['a unique join key', joined(`{{ ref('orders') }}`, 'r.order_id = t.ticket_id')],
    ['a proved fan-out', joined(`{{ ref('order_items') }}`, 'r.order_id = t.ticket_id')],
    [
      'an aggregated side',
      joined(`(select max(ticket_id) as ticket_id from ${replies} group by author_id)`),
    ],
    [
      'the arms of a union',
      `select ticket_id ${TICKETS} union all select ticket_id from ${replies}`,
    ],
    ["a grouping by the parent's columns", `${joined(replies)} group by 1`],
  ])('does not ask about %s', (_, sql) => {
    expect(subjects('edge_grain', sql)).toEqual([]);
  });

  it('is labelled by a uniqueness test on the columns of the parent', () => {
    expect(labels('edge_grain', joined(replies))).toStrictEqual({ tickets: undefined });
    expect(labels('edge_grain', joined(replies), UNIQUE)).toEqual({ tickets: 'same_thing' });
  });
});
