import { quoted, sameSite } from '../../facts/evidence';
import type { History, Value } from '../../facts/facts';
import { choosesVersions, historyOf, tellsVersionsApart } from '../../facts/history';
import type { Aggregate, Expression, Join, Measure, Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import {
  columnsIn,
  conjunctsOf,
  expressionsOf,
  expressionsOfCall,
  inputsOf,
} from '../../plan/walk';
import { defineRule, type Report, type RuleContext } from '../rule';
import { downstreamOf, readersOf } from './flow';
import { scopeOf } from './occurrences';
import { isPartlyUnread } from './sides';

export const snapshotTemporalFilterMissing = defineRule({
  name: 'snapshot_temporal_filter_missing',
  severity: 'error',
  summary: 'A snapshot is joined or aggregated without choosing among its versions.',
  why:
    'A snapshot has a row for each version of each thing, and so has a model with a ' +
    '`mutually_exclusive_ranges` test. The result is right until something changes for the first ' +
    'time, and from then on counts it twice. Keep the current rows (`dbt_valid_to is null`), or ' +
    'those that were valid at the time.',
  quiet:
    'A validity column is tested anywhere on the way, one row is picked or duplicates are ' +
    'removed, the output keeps a validity column, or versions are counted for each thing.',
  example: {
    bad: `select o.order_id, h.country
from {{ ref('orders') }} as o
join {{ ref('customers_history') }} as h on h.customer_id = o.customer_id`,
    good: `select o.order_id, h.country
from {{ ref('orders') }} as o
join {{ ref('customers_history') }} as h on h.customer_id = o.customer_id
where h.dbt_valid_to is null`,
  },
  yieldsTo: ['self_comparison', 'join_condition_misses_table'],
  *check(context) {
    const { relations, facts } = context;
    const hasHistory = (each: Relation) =>
      each.kind === 'scan' && historyOf(facts.at(each).columns.values());
    if (!relations.some(hasHistory)) return;
    const reported = new Set<Relation>();
    for (const relation of relations) {
      const report =
        relation.kind === 'join'
          ? ofJoin(relation, reported.has(relation), context)
          : relation.kind === 'aggregate' && !reported.has(relation)
            ? ofAggregate(relation, context)
            : undefined;
      if (!report) continue;
      yield report;
      for (const each of downstreamOf(relation, context)) reported.add(each);
    }
  },
});

/** Aggregates that a second version of a row changes. */
const ADDING = new Set(['sum', 'count', 'count_if', 'countif', 'avg', 'mean', 'median']);

function ofJoin(join: Join, leftIsReported: boolean, context: RuleContext): Report | undefined {
  const { facts } = context;
  if (join.type === 'semi' || join.type === 'anti' || join.lateral) return undefined;
  for (const side of leftIsReported ? (['right'] as const) : (['right', 'left'] as const)) {
    const rows = facts.at(join[side]);
    const history = historyOf(rows.columns.values());
    if (!history || rows.obscured || facts.join(join)[side].count === 'one') continue;
    const own = new Set([...rows.columns.values()].map(({ value }) => value));
    if (!reachesResult(join, { history, own }, context)) continue;
    const name = nameOf(join[side]);
    const other = nameOf(side === 'right' ? join.left : join.right);
    return {
      at: join,
      about: [name],
      message: `Nothing chooses among the versions in ${quoted(name)}, so a row of ${quoted(other)} is repeated for each version that it matches.`,
      related: [evidence(history, context)],
    };
  }
  return undefined;
}

interface Versions {
  readonly history: History;
  /** The values of this read of the history, which tell it from another read. */
  readonly own: ReadonlySet<Value>;
}

/** Whether, on some way from here, the versions are added up or output with nothing to tell them apart. */
function reachesResult(start: Relation, versions: Versions, context: RuleContext): boolean {
  const reached = new Set([start]);
  for (const relation of reached) {
    if (dealsWith(relation, versions, context)) continue;
    if (relation.kind === 'aggregate') {
      if (relation.measures.some((each) => adds(each, relation, context))) return true;
      continue;
    }
    if (relation === context.plan.root)
      return ![...context.facts.at(relation).columns.values()].some(tellsVersionsApart);
    for (const reader of readersOf(relation, context)) {
      const probes =
        reader.kind === 'join' &&
        ['semi', 'anti'].includes(reader.type) &&
        reader.right === relation;
      if (reader.kind === 'cte' || (inputsOf(reader).includes(relation) && !probes))
        reached.add(reader);
    }
  }
  return false;
}

function dealsWith(relation: Relation, versions: Versions, context: RuleContext): boolean {
  const scope = scopeOf(relation, context);
  const { site } = versions.history;
  switch (relation.kind) {
    case 'join':
    case 'filter':
      return expressionsOf(relation)
        .flatMap(conjunctsOf)
        .some(
          (conjunct) =>
            isPartlyUnread(conjunct) ||
            keepsOnlyUnmatched(conjunct, relation, versions, context) ||
            (choosesVersions(conjunct, site, scope) &&
              !isAboutAnotherRead(conjunct, relation, versions, context)),
        );
    case 'aggregate':
      return (
        relation.openKeys ||
        expressionsOf(relation).some(isPartlyUnread) ||
        relation.keys.some(({ expression }) => readsValidity(expression, relation, context))
      );
    case 'set':
      return !relation.all || relation.operator !== 'union';
    case 'sort':
      return relation.limit !== undefined;
    case 'project':
      return relation.items.some(
        ({ expression }) => expression.kind === 'hole' && !expression.constant,
      );
    default:
      return ['distinct', 'opaque', 'pivot'].includes(relation.kind);
  }
}

function keepsOnlyUnmatched(
  conjunct: Expression,
  relation: Relation,
  { own }: Versions,
  context: RuleContext,
): boolean {
  if (conjunct.kind !== 'is' || conjunct.test !== 'null' || conjunct.negated) return false;
  const { value, traits, nullability } = scopeOf(relation, context).of(conjunct.operand);
  return (
    own.has(value) &&
    traits.history?.role === 'key' &&
    nullability.causes.some(({ kind }) => kind === 'padding')
  );
}

function isAboutAnotherRead(
  conjunct: Expression,
  relation: Relation,
  { own, history }: Versions,
  context: RuleContext,
): boolean {
  const scope = scopeOf(relation, context);
  const read = columnsIn(conjunct).flatMap((column) => scope.input.columns.get(column) ?? []);
  const validity = read.filter(
    ({ traits }) => traits.history && sameSite(traits.history.site, history.site),
  );
  const isPresent = [...scope.input.columns.values()].some(
    (each) => tellsVersionsApart(each) && own.has(each.value),
  );
  return (
    isPresent &&
    validity.length > 0 &&
    validity.every(({ value, lineage }) => !own.has(value) && !lineage.change)
  );
}

function ofAggregate(aggregate: Aggregate, context: RuleContext): Report | undefined {
  const scope = scopeOf(aggregate, context);
  const history = historyOf(scope.input.columns.values());
  if (!history || scope.input.obscured || aggregate.openKeys) return undefined;
  if (expressionsOf(aggregate).some(isPartlyUnread)) return undefined;
  if (aggregate.keys.some(({ expression }) => readsValidity(expression, aggregate, context)))
    return undefined;
  const perThing = aggregate.keys.some(
    ({ expression }) => scope.of(expression).traits.history?.role === 'key',
  );
  const measure = aggregate.measures.find(
    (each) => adds(each, aggregate, context) && !(perThing && each.name !== 'sum'),
  );
  if (!measure || hasJoin(aggregate.input)) return undefined;
  const name = nameOf(aggregate.input);
  return {
    at: measure.column,
    about: [name, measure.name],
    causes: [aggregate, measure],
    message: `Nothing chooses among the versions in ${quoted(name)}, so ${measure.name.toUpperCase()} takes in each thing once for every version that it has had.`,
    related: [evidence(history, context)],
  };
}

/** Versions that were joined have been judged at the join. */
function hasJoin(relation: Relation): boolean {
  if (
    relation.kind === 'join' &&
    !relation.lateral &&
    relation.type !== 'semi' &&
    relation.type !== 'anti'
  )
    return true;
  const [input] = relation.kind === 'cte' ? [relation.cte.body] : inputsOf(relation);
  return input !== undefined && hasJoin(input);
}

function adds(measure: Measure, aggregate: Aggregate, context: RuleContext): boolean {
  if (!ADDING.has(measure.name) || measure.distinct) return false;
  return !expressionsOfCall(measure).some((part) => readsValidity(part, aggregate, context));
}

function readsValidity(expression: Expression, relation: Relation, context: RuleContext): boolean {
  return tellsVersionsApart(scopeOf(relation, context).of(expression));
}

function evidence({ site }: History, { parent }: RuleContext) {
  const label = parent(site.node)?.label;
  const subject = label === undefined ? 'The history' : quoted(label);
  return { at: site, message: `${subject} has a row for each version` };
}
