import type { Column } from '../plan/expression';
import type { Expression, Join, Relation } from '../plan/plan';
import { columnsIn, conjunctsOf, inputsOf, outputOf } from '../plan/walk';
import { sameSite } from './evidence';
import type { ColumnFacts, RelationFacts } from './facts';
import { fixedOutcomeOf } from './fixed-conditions';

/** Whether a left join finds a match for every row, unless its own columns are NULL. */
export function isSureToMatch(join: Join, matched: RelationFacts): boolean {
  if (join.type !== 'left' || !join.condition || join.lateral) return false;
  const conjuncts = conjunctsOf(join.condition);
  return (
    attachesToAll(join, conjuncts) ||
    isSpine(join, conjuncts) ||
    pairsTotals(join, conjuncts, matched) ||
    isSelfLookup(join, conjuncts, matched)
  );
}

/** `on true` gives each row the same settings or totals, and misses only if there are none at all. */
function attachesToAll(join: Join, conjuncts: readonly Expression[]): boolean {
  return join.right.kind !== 'expand' && conjuncts.every((each) => fixedOutcomeOf(each) === true);
}

/** It spreads each row over the days, or other points, that lie between two of its own bounds. */
function isSpine(join: Join, conjuncts: readonly Expression[]): boolean {
  const bounds = conjuncts.map((each) => {
    if (each.kind === 'between') return each.negated ? NaN : 2;
    return each.kind === 'compare' && ['<', '<=', '>', '>='].includes(each.operator) ? 1 : NaN;
  });
  if (bounds.reduce((sum, each) => sum + each, 0) !== 2) return false;
  const joined = new Set(outputOf(join.right));
  const points = conjuncts.flatMap(columnsIn).filter((column) => joined.has(column));
  return points.length === conjuncts.length && new Set(points).size === 1;
}

/** It sets two rows of totals side by side, by a label that both were given. */
function pairsTotals(
  { left, right }: Join,
  conjuncts: readonly Expression[],
  matched: RelationFacts,
): boolean {
  const isTotal = (side: Relation) => {
    const made = wholeInputsOf(side).find(({ kind }) => kind === 'aggregate' || kind === 'join');
    return made?.kind === 'aggregate' && made.keys.length === 0 && !made.openKeys;
  };
  const isLabel = (column: Column) =>
    matched.columns.get(column)?.lineage.provenance !== 'aggregated';
  return (
    conjuncts.every(
      (each) => each.kind === 'compare' && each.operator === '=' && columnsIn(each).every(isLabel),
    ) && [left, right].every(isTotal)
  );
}

/** It looks up what was worked out from the very rows that it keeps, such as each one's total. */
function isSelfLookup(
  join: Join,
  conjuncts: readonly Expression[],
  matched: RelationFacts,
): boolean {
  const equatesOneValue = conjuncts.every((conjunct) => {
    if (conjunct.kind !== 'compare' || conjunct.operator !== '=') return false;
    if (conjunct.left.kind !== 'column' || conjunct.right.kind !== 'column') return false;
    const [a, b] = columnsIn(conjunct).map((column) => matched.columns.get(column));
    return a !== undefined && b !== undefined && a.value !== b.value && haveOneOrigin(a, b);
  });
  if (!equatesOneValue) return false;
  const whole = new Set(wholeInputsOf(join.right).map(identityOf));
  const reached = new Set([join.left]);
  for (const part of reached) {
    if (whole.has(identityOf(part))) return true;
    if (part.kind === 'set') continue;
    for (const input of part.kind === 'cte' ? [part.cte.body] : inputsOf(part)) reached.add(input);
  }
  return false;
}

function haveOneOrigin({ lineage: a }: ColumnFacts, { lineage: b }: ColumnFacts): boolean {
  if (a.change || b.change)
    return !!a.change && !!b.change && sameSite(a.change.site, b.change.site);
  const namesOf = ({ sources }: typeof a) =>
    sources.map(({ relation, column }) => `${relation}.${column.toLowerCase()}`).join();
  return a.sources.length > 0 && namesOf(a) === namesOf(b);
}

/** The relation, and then each one before it of which it keeps every key. */
export function wholeInputsOf(relation: Relation): Relation[] {
  const input = wholeInputOf(relation);
  return input ? [relation, ...wholeInputsOf(input)] : [relation];
}

/** The input of which an operator keeps every key. */
function wholeInputOf(relation: Relation): Relation | undefined {
  switch (relation.kind) {
    case 'cte':
      return relation.cte.body;
    case 'project':
    case 'window':
    case 'aggregate':
    case 'distinct':
      return relation.input;
    case 'join':
      return relation.type === 'left' ? relation.left : undefined;
    default:
      return undefined;
  }
}

function identityOf(relation: Relation): Relation | string {
  return relation.kind === 'scan' ? (relation.node ?? relation.name) : relation;
}
