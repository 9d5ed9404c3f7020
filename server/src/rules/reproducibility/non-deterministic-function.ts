import { originalOf, resolved } from '../../facts/definitions';
import { quoted } from '../../facts/evidence';
import { CLOCKS, RANDOM } from '../../facts/functions';
import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { Expression, Plan } from '../../plan/plan';
import { conjunctsOf, operandsOf, outputOf, partsOf } from '../../plan/walk';
import { groupingsIn } from '../groupings';
import { defineRule, relationsOf, type Report, type RuleContext, type Subject } from '../rule';

export const nonDeterministicFunction = defineRule({
  name: 'non_deterministic_function',
  severity: 'warning',
  summary: 'The clock, a random number or a UUID decides how rows are matched or identified.',
  why:
    'A join key, a group, a partition or a declared key that is made from such a function is ' +
    'different in every build, so the same data gives other rows, and keys that were handed out ' +
    'no longer match. Make it from the data, or pass the date in as a var. It is only a hint when ' +
    'a join picks a day counted back from today, or a key falls back on a UUID where it has no id.',
  quiet:
    'The value is only an audit column, the clock only bounds a range, or it dates the rows that ' +
    'each run adds to an incremental model, or the versions that it keeps (`valid_from`).',
  example: {
    bad: `{{ config(materialized='incremental', unique_key='event_key') }}
select uuid() as event_key, event_name from {{ ref('events') }}`,
    good: `{{ config(materialized='incremental', unique_key='event_key') }}
select md5(concat(event_name, '|', customer_id, '|', seen_on)) as event_key, event_name
from {{ ref('events') }}`,
  },
  *check(context) {
    const { plan } = context;
    const found = new Map<Expression, Volatile | undefined>();
    const volatileIn = (expression: Expression) => findVolatile(expression, plan, found);
    for (const { condition } of relationsOf(context, 'join')) {
      for (const conjunct of condition ? conjunctsOf(condition) : []) {
        if (conjunct.kind !== 'compare' || conjunct.operator !== '=') continue;
        const call = volatileIn(conjunct.left) ?? volatileIn(conjunct.right);
        if (!call) continue;
        const relative = [conjunct.left, conjunct.right].some(
          (side) => isStamp(side, call, plan) && countsBack(resolved(side, plan)),
        );
        yield {
          ...report(conjunct, call, 'This join key', 'matches other rows'),
          ...(relative && { severity: 'info' }),
        };
      }
    }
    for (const { noun, items } of groupingsIn(context)) {
      for (const item of items) {
        const call = volatileIn(item.expression);
        if (call && !isStamp(item.expression, call, plan))
          yield report(item, call, `This ${noun}`, `falls into other ${noun}s`);
      }
    }
    for (const column of declaredKeyColumns(context)) {
      const read: Expression = { kind: 'column', column, span: column.span };
      const call = volatileIn(read);
      if (!call || (isStamp(read, call, plan) && datesRuns(call, context))) continue;
      // A table that gains a copy of its rows each day has the day in its key.
      if (context.storage.kind === 'incremental' && TODAY.includes(call.name)) continue;
      if (isStamp(read, call, plan) && startsAVersion(column, context)) continue;
      const key = `The key ${quoted(column.name)}`;
      yield {
        ...report(originalOf(column, plan), call, key, 'gets other keys'),
        ...(isLastResort(call, resolved(read, plan)) && { severity: 'info' }),
      };
    }
  },
});

type Volatile = Extract<Expression, { kind: 'call' }>;

function report(at: Subject, call: Volatile, subject: string, effect: string): Report {
  return {
    at,
    about: [subject, call.name],
    message: `${subject} is made from ${call.name.toUpperCase()}, so the same data ${effect} in another build.`,
    related: [{ at: call, message: 'It gives another value on each run' }],
  };
}

/** The call whose value flows into an expression. What is only compared bounds a range. */
function findVolatile(
  expression: Expression,
  plan: Plan,
  found: Map<Expression, Volatile | undefined>,
): Volatile | undefined {
  if (expression.kind === 'column' || expression.kind === 'alias') {
    const made = resolved(expression, plan);
    if (made.kind === 'column') return undefined;
    if (!found.has(made)) found.set(made, findVolatile(made, plan, found));
    return found.get(made);
  }
  if (expression.kind === 'call') {
    const { name } = expression;
    if (CLOCKS.has(name) || (RANDOM.has(name) && !name.startsWith('seq'))) return expression;
  }
  const compares = ['compare', 'between', 'is', 'in'].includes(expression.kind);
  for (const operand of operandsOf(expression)) {
    const call = findVolatile(operand, plan, found);
    if (call && (!CLOCKS.has(call.name) || (!compares && !endsRange(expression, operand))))
      return call;
  }
  return undefined;
}

/** `coalesce(ended_on, current_date)`. */
function endsRange(expression: Expression, clock: Expression): boolean {
  if (expression.kind !== 'call') return expression.kind === 'case';
  if (expression.name === 'coalesce') return clock !== expression.arguments[0];
  return expression.name === 'least' || expression.name === 'greatest';
}

/** The time of the run and nothing else, which is the same on every row. */
function isStamp(expression: Expression, call: Volatile, plan: Plan): boolean {
  if (!CLOCKS.has(call.name)) return false;
  const made = resolved(expression, plan);
  return partsOf(made).every((part) => part.kind !== 'column' && part.kind !== 'unresolved');
}

/** `current_date - 1`: whoever asks for yesterday means it to move. */
function countsBack(stamp: Expression): boolean {
  return partsOf(stamp).some((part) => part.kind === 'call' && part.name === '-');
}

/** A model that keeps history dates each version by the run that first saw it. */
function startsAVersion({ name }: Column, { storage }: RuleContext): boolean {
  return storage.kind === 'incremental' && /(?:^|_)(?:effective|valid_from)(?:_|$)/i.test(name);
}

/** `coalesce(user_id, uuid())` keeps the rows with no id apart, on purpose. */
function isLastResort(call: Volatile, key: Expression): boolean {
  return partsOf(key).some(
    (part) => part.kind === 'call' && part.name === 'coalesce' && part.arguments.indexOf(call) > 0,
  );
}

const TODAY = ['current_date', 'today', 'curdate'];

function datesRuns({ name }: Volatile, { storage }: RuleContext): boolean {
  return TODAY.includes(name) || (storage.kind === 'incremental' && storage.uniqueKey.length === 0);
}

function declaredKeyColumns({ plan, properties, storage }: RuleContext): Set<Column> {
  const names = [
    ...(storage.kind === 'replaced' ? [] : storage.uniqueKey),
    ...properties.assertions.flatMap((each) => (each.kind === 'unique' ? each.columns : [])),
  ];
  const find = columnFinder(names.length > 0 ? outputOf(plan.root) : []);
  return new Set(names.flatMap((name) => find(name) ?? []));
}
