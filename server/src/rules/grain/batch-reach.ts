import { attached } from '../../facts/attached';
import { fixedOutcomeOf } from '../../facts/fixed-conditions';
import { sourcesOf } from '../../plan/live';
import type { Expression, Filter, Relation } from '../../plan/plan';
import { columnsIn, conjunctsOf, expressionsOf, inputsOf, partsOf } from '../../plan/walk';
import type { NodeId } from '../../project/node';
import type { Branch } from '../rule';
import { isDate, lowerBoundOf, momentOf, readsClock, type Moment } from './time-bounds';

/** Something that we cannot measure may keep only the newest rows. */
const UNKNOWN = -Infinity;

export interface ReachQuestion {
  readonly self: NodeId;
  /** What the answer is counted back from. */
  readonly anchor: Moment['anchor'];
  /** The merge key, in lower case. */
  readonly key: readonly string[];
  readonly full: Branch;
}

/** How many seconds back the rows of an incremental run can reach; Infinity if nothing limits it. */
export function batchReach(batch: Branch, { self, anchor, key, full }: ReachQuestion): number {
  const known = new Map<Relation, number>();

  function ofCondition(condition: Expression): number {
    if (condition.kind === 'and') return Math.min(...conjunctsOf(condition).map(ofCondition));
    if (condition.kind === 'or') {
      const reaches = condition.operands.map(ofCondition);
      return reaches.every((reach) => reach === Infinity) ? Infinity : UNKNOWN;
    }
    if (isFalse(condition)) return -Infinity;
    const lower = lowerBoundOf(condition);
    const moment = lower && momentOf(lower.bound, batch.plan);
    if (moment?.anchor === anchor) return moment.before;
    // The stored maximum is never after the clock, so its lookback reaches at least as far.
    if (moment?.anchor === 'maximum' && anchor === 'clock') return moment.before;
    const isOpaque = (part: Expression) => {
      // A date that only incremental runs mention comes from a variable or a query, and so moves.
      if (part.kind === 'literal') return isDate(part) && !datesIn(full).has(part.value);
      if (part.kind === 'subquery') return !selectsByOtherKey(part);
      return part.kind === 'hole' || part.kind === 'unresolved';
    };
    const comparesColumns = lower && columnsIn(lower.bound).length > 0;
    return comparesColumns || readsClock(condition) || partsOf(condition).some(isOpaque)
      ? UNKNOWN
      : Infinity;
  }

  /** `x in (...)` takes every row of each `x`, however old, unless `x` pins the row's own key. */
  function selectsByOtherKey(part: Extract<Expression, { kind: 'subquery' }>): boolean {
    return (
      part.form === 'in' &&
      !part.negated &&
      part.operand?.kind === 'column' &&
      !key.includes(part.operand.column.name.toLowerCase()) &&
      !readsNode(part.query, self)
    );
  }

  /** Such a filter may keep only the rows that matched a side which is itself bounded. */
  function readsPadding({ condition, input }: Filter): boolean {
    const { columns } = batch.facts.at(input);
    return columnsIn(condition).some((column) =>
      columns
        .get(column)
        ?.nullability.causes.some(({ kind, site }) => kind === 'padding' && site.node === self),
    );
  }

  function compute(relation: Relation): number {
    switch (relation.kind) {
      case 'scan':
        return relation.node === self ? UNKNOWN : Infinity;
      case 'cte':
        return of(relation.cte.body);
      case 'opaque':
      case 'values':
      case 'expand':
        return UNKNOWN;
      case 'filter':
        if (readsPadding(relation)) return UNKNOWN;
        return Math.min(of(relation.input), ofCondition(relation.condition));
      case 'join': {
        const { type, left, right, condition } = relation;
        if (readsNode(right, self)) return UNKNOWN;
        if (type === 'left' || right.kind === 'expand') return of(left);
        if (type === 'right') return of(right);
        return Math.min(of(left), of(right), condition ? ofCondition(condition) : Infinity);
      }
      default:
        return Math.max(...inputsOf(relation).map(of));
    }
  }

  function of(relation: Relation): number {
    const reach = known.get(relation) ?? compute(relation);
    known.set(relation, reach);
    return reach;
  }
  return of(batch.plan.root);
}

const datesIn = attached(
  ({ relations }: Branch) =>
    new Set(
      relations
        .flatMap(expressionsOf)
        .flatMap(partsOf)
        .flatMap((part) => (part.kind === 'literal' && isDate(part) ? [part.value] : [])),
    ),
);

/** `false`, `1 = 0` or `'dev' = 'prod'`, with which a run selects nothing. */
export function isFalse(condition: Expression): boolean {
  const fixed = fixedOutcomeOf(condition);
  if (fixed !== undefined) return !fixed;
  if (condition.kind !== 'compare' || condition.operator !== '=') return false;
  const { left, right } = condition;
  return left.kind === 'literal' && right.kind === 'literal' && left.value !== right.value;
}

export function readsNode(root: Relation, node: NodeId): boolean {
  const reached = new Set([root]);
  for (const relation of reached) {
    if (relation.kind === 'scan' && relation.node === node) return true;
    for (const source of sourcesOf(relation)) reached.add(source);
  }
  return false;
}
