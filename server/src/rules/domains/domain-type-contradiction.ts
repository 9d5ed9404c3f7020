import { conflictOf, domainOfColumn, domainText, varies, type Conflict } from '../../facts/domains';
import { declaredDomain } from '../../facts/domains/declared';
import { mentions, type GrowingScope } from '../../facts/domains/expressions';
import { fieldPerArm, tagsOf } from '../../facts/domains/stacks';
import { quoted } from '../../facts/evidence';
import { NONE, type RelationFacts } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import { unknownColumn } from '../../facts/scope';
import type { Expression, Relation, SetOperation } from '../../plan/plan';
import { expressionsOf, expressionsOfCall, operandsOf } from '../../plan/walk';
import { defineRule, relationsOf, type Report, type RuleContext } from '../rule';
import { declarationOf, described, EXAMPLE_TYPES, nameIn, readsTypes, type Typed } from './typed';

export const domainTypeContradiction = defineRule({
  name: 'domain_type_contradiction',
  severity: 'error',
  summary: 'Values of different domain types are added, compared or unioned.',
  why:
    'Dollars less euros is a number with no meaning, and the warehouse computes it all the same. ' +
    'Convert one side first, or filter both to the same unit. The rule also fires where the SQL ' +
    'gives a column another type than the one that is declared for it.',
  quiet:
    'One type refines the other and their fields agree; one side has no known type, or was ' +
    'multiplied or divided, which may convert it; a condition on the field guards the expression; ' +
    'or a union carries the field in a column of its own.',
  example: {
    bad: `select p.payment_id, o.total - p.amount as owed
from {{ ref('payments') }} as p
join {{ ref('orders') }} as o on o.order_id = p.order_id
where p.currency = 'EUR'`,
    good: `select p.payment_id, o.total - p.amount as owed
from {{ ref('payments') }} as p
join {{ ref('orders') }} as o on o.order_id = p.order_id
where p.currency = 'USD'`,
    files: EXAMPLE_TYPES,
  },
  yieldsTo: ['join_key_type_mismatch'],
  *check(context) {
    if (!readsTypes(context)) return;
    const reports = context.relations.flatMap((relation) =>
      relation.kind === 'set'
        ? [...inSetOperation(relation, context)]
        : [...inExpressions(relation, context)],
    );
    yield* reports.length > 0 ? reports : againstDeclarations(context);
  },
});

/** An expression, and the conditions that decide whether it counts. */
interface Guarded {
  readonly expression: Expression;
  readonly guards: readonly Expression[];
}

function* inExpressions(relation: Relation, context: RuleContext): Generator<Report> {
  const rows = rowsSeenBy(relation, context);
  if (!rows) return;
  const scope = context.facts.over(rows);
  const queue = rootsOf(relation);
  for (const { expression, guards } of queue) {
    const { verb, values } = combinedBy(expression, scope);
    const found = clash(values, (conflict) => {
      if (conflict.kind !== 'varying') return true;
      const guarded = guards.some((guard) => mentions(guard, conflict.varying, scope));
      return !guarded && neverPinned(conflict, rows, context);
    });
    if (found) yield report(expression, verb, found);
    // What a lateral alias names is reported where it is written.
    else if (expression.kind !== 'alias') queue.push(...within(expression, guards));
  }
}

function rowsSeenBy(relation: Relation, { facts }: RuleContext): RelationFacts | undefined {
  if (relation.kind === 'join') return facts.join(relation).matched;
  if (relation.kind === 'filter') return facts.at(relation);
  return 'input' in relation ? relation.input && facts.at(relation.input) : undefined;
}

function rootsOf(relation: Relation): Guarded[] {
  const calls =
    relation.kind === 'aggregate' ? relation.measures : 'calls' in relation ? relation.calls : NONE;
  return expressionsOf(relation).map((expression) => {
    const filter = calls.find((call) => expressionsOfCall(call).includes(expression))?.filter;
    return { expression, guards: filter ? [filter] : NONE };
  });
}

function within(parent: Expression, outer: readonly Expression[]): Guarded[] {
  const operands = operandsOf(parent);
  const conditions =
    parent.kind === 'case'
      ? parent.branches.map(({ when }) => when)
      : parent.kind === 'and' || parent.kind === 'or'
        ? operands
        : NONE;
  return operands.map((expression) => ({ expression, guards: [...outer, ...conditions] }));
}

/** The values that an expression takes to be of one type. */
function combinedBy(expression: Expression, scope: GrowingScope) {
  const typed = (parts: readonly Expression[]): Typed[] =>
    parts.flatMap((part) => {
      const domain = domainOfColumn(scope.of(part));
      return domain ? [{ name: nameIn(part, scope), domain }] : [];
    });
  const operands = operandsOf(expression);
  if (['compare', 'between', 'in'].includes(expression.kind))
    return { verb: 'compared', values: typed(operands) };
  if (expression.kind === 'subquery' && expression.operand) {
    const selected = [...scope.query(expression.query).columns].slice(0, 1);
    const inner = selected.flatMap(([{ name }, { domain }]) => (domain ? [{ name, domain }] : []));
    return { verb: 'compared', values: [...typed(operands), ...inner] };
  }
  const verb = expression.kind === 'call' ? VERBS.get(expression.name) : undefined;
  return { verb: verb ?? '', values: verb ? typed(operands) : NONE };
}

const VERBS: ReadonlyMap<string, string> = new Map([
  ['+', 'added'],
  ['-', 'subtracted'],
  ['coalesce', 'put in one column'],
  ['greatest', 'compared'],
  ['least', 'compared'],
]);

function* inSetOperation(set: SetOperation, context: RuleContext): Generator<Report> {
  const arms = set.arms.map((arm) => context.facts.at(arm));
  const columns = set.items.map(({ sources }) => ({
    sources: sources.map((source) => (typeof source === 'object' ? source : undefined)),
    parts: sources.map(
      (source, arm) =>
        (typeof source === 'object' ? arms[arm]?.columns.get(source) : undefined) ??
        unknownColumn(-1),
    ),
  }));
  for (const { sources, parts } of columns) {
    const values = parts.flatMap((part, arm) => {
      const [domain, source, rows] = [domainOfColumn(part), sources[arm], arms[arm]];
      return domain && source && rows ? [{ name: source.name, domain, source, rows }] : [];
    });
    const found = clash(values, (conflict, pair) => {
      if (conflict.kind === 'type') return true;
      if (set.open || tagsOf(fieldPerArm(parts, conflict.field), columns).length > 0) return false;
      return (
        conflict.kind === 'field' ||
        pair.some(
          ({ domain, rows }) =>
            domain.fields.includes(conflict.varying) && neverPinned(conflict, rows, context),
        )
      );
    });
    const verb = set.operator === 'union' ? 'put in one column' : 'compared';
    if (found) yield report(found[1].source, verb, found);
  }
}

function* againstDeclarations(context: RuleContext): Generator<Report> {
  const { node, plan, facts, properties } = context;
  const rows = facts.at(plan.root);
  const settingsOf = columnFinder(properties.settings?.columns ?? NONE);
  for (const [column, each] of rows.columns) {
    const declared = declaredDomain(settingsOf(column.name), node.id);
    const domain = domainOfColumn(each);
    const conflict = declared && domain && conflictOf(declared, domain);
    if (!conflict || (conflict.kind === 'varying' && !neverPinned(conflict, rows, context)))
      continue;
    yield {
      at: column,
      about: ['declared', column.name],
      message:
        `${quoted(column.name)} is declared as ${quoted(domainText(declared))}, ` +
        `but the SQL makes it ${quoted(domainText(domain))}.`,
      related: [
        { at: declared.site, message: 'The declaration for this model' },
        declarationOf({ name: column.name, domain }),
      ],
    };
  }
}

/** A later filter may keep only the rows on which the two agree. */
function neverPinned(
  { varying }: Extract<Conflict, { kind: 'varying' }>,
  rows: RelationFacts,
  context: RuleContext,
): boolean {
  const filtered = relationsOf(context, 'filter').map((filter) => context.facts.at(filter));
  return [rows, ...filtered].every((each) => !each.obscured && varies(varying, each.dependencies));
}

/** The first value, and the first other that cannot be of its type. */
function clash<Value extends Typed>(
  [first, ...others]: readonly Value[],
  counts: (conflict: Conflict, pair: readonly Value[]) => boolean,
): readonly [Value, Value] | undefined {
  const other = others.find((each) => {
    const conflict = first && conflictOf(first.domain, each.domain);
    return first && conflict && counts(conflict, [first, each]);
  });
  return first && other && [first, other];
}

function report(at: Report['at'], verb: string, [first, second]: readonly [Typed, Typed]): Report {
  return {
    at,
    about: [verb, first.name, second.name],
    message: `Values of different types are ${verb}: ${described(first)}, but ${described(second)}.`,
    related: [declarationOf(first), declarationOf(second)],
  };
}
