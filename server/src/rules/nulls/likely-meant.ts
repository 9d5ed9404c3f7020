import { definitionOf, originalOf } from '../../facts/definitions';
import type { Expression } from '../../plan/plan';
import { columnsIn, conjunctsOf, expressionsOf, partsOf } from '../../plan/walk';
import { scopeOf, type Occurrence } from '../joins/occurrences';
import { isSameExpression } from '../joins/same-expression';
import type { RuleContext } from '../rule';
import type { NullInput } from './guards';
import { isWeakCause } from './weak-causes';

/** Literals that stand for "no value", as NULL does. */
const NO_VALUE = /^(?:0(?:\.0*)?|-?|n\/?a|none|null|unknown|missing|no data)$/i;

/** Whether a test that passes over NULL was probably written to, or never meets one. */
export function isLikelyMeant(
  occurrence: Occurrence,
  { cause, facts }: NullInput,
  context: RuleContext,
): boolean {
  const { part, relation, call } = occurrence;
  if (asksForAValue(part) || pairsRows(occurrence)) return true;
  // NULL decides it only for the few rows that meet all the other conditions.
  if (part.kind === 'not' && part.operand.kind === 'and') return true;
  if (cause.kind === 'literal' && negatesAGroupsFlag(part, context)) return true;
  if (isWeakCause({ cause, facts }, context) || isTestedBeside(occurrence, context)) return true;
  if (guardsItsOwnResult(occurrence)) return true;
  const isOwn = cause.site.node === context.node.id;
  if (call && isOwn && cause.kind === 'padding' && !excludesALookedUpValue(part, cause, context))
    return true;
  // A running count of changes numbers the runs of rows just as well from 0 as from 1.
  if (call && 'over' in call && call.name === 'sum' && cause.kind === 'offset') return true;
  if (cause.kind === 'padding' && flagsAMismatch(occurrence)) return true;
  if (!isOwn && cause.kind === 'padding' && allowsForNoMatch(occurrence, facts, context))
    return true;
  if (relation.kind !== 'filter' && relation.kind !== 'join' && hasOpposite(occurrence))
    return true;
  return (
    cause.kind !== 'snapshot' &&
    !facts.traits.nextStart &&
    picksOneKind(occurrence, { cause, facts }, context)
  );
}

export function asksForAValue(part: Expression): boolean {
  if (part.kind !== 'compare' || part.operator !== '<>') return false;
  return [part.left, part.right].some(
    (each) => each.kind === 'literal' && NO_VALUE.test(each.value),
  );
}

/** `when x <> 'a' then x` passes over NULL, which it could only have given as its result. */
function guardsItsOwnResult({ part, ancestors }: Occurrence): boolean {
  if (part.kind !== 'compare' || part.right.kind !== 'literal') return false;
  return ancestors.some(
    (each) =>
      each.kind === 'case' &&
      each.branches.some(
        ({ when, then }) => conjunctsOf(when).includes(part) && isSameExpression(then, part.left),
      ),
  );
}

/** `lag(x) <> x` is selected, and beside it `lag(x) is null` for the first row. */
function isTestedBeside({ part, ancestors, relation }: Occurrence, { plan }: RuleContext): boolean {
  if (relation.kind !== 'project' || ancestors.length > 0) return false;
  const callsIn = (value: Expression) =>
    columnsIn(value).flatMap((column) => {
      const definition = definitionOf(column, plan);
      return definition?.kind === 'call' ? [definition.call] : [];
    });
  const tested = relation.items.flatMap(({ expression }) =>
    expression.kind === 'is' && expression.test === 'null' ? callsIn(expression) : [],
  );
  return callsIn(part).some(({ name, arguments: [value] }) =>
    tested.some(
      ({ name: otherName, arguments: [other] }) =>
        name === otherName && !!value && !!other && isSameExpression(value, other),
    ),
  );
}

/** Such an aggregate skips a placeholder, and is NULL only for a group that has nothing else. */
function negatesAGroupsFlag(part: Expression, { plan }: RuleContext): boolean {
  if (part.kind !== 'not' || part.operand.kind !== 'column') return false;
  const definition = definitionOf(originalOf(part.operand.column, plan), plan);
  return definition?.kind === 'call' && definition.by.kind === 'aggregate';
}

/** An unmatched row of a lookup is a row to be counted, where that of a child table stands for none. */
function excludesALookedUpValue(
  part: Expression,
  { site }: NullInput['cause'],
  { plan, facts }: RuleContext,
): boolean {
  const join = site.kind === 'relation' ? plan.relations[site.id] : undefined;
  if (join?.kind !== 'join' || join.type !== 'left' || part.kind !== 'compare') return false;
  return part.right.kind === 'literal' && facts.join(join).right.count === 'one';
}

/** A CASE that asks whether two columns disagree needs both to be there. */
function flagsAMismatch({ part, ancestors }: Occurrence): boolean {
  return (
    isInCase(ancestors) && part.kind === 'compare' && part.operator === '<>' && relatesColumns(part)
  );
}

function relatesColumns(part: Expression): boolean {
  return part.kind === 'compare' && part.left.kind === 'column' && part.right.kind === 'column';
}

/** In `account_id is null or account_type <> 'x'`, a parent's other column stands for the match. */
function allowsForNoMatch(
  { ancestors, relation }: Occurrence,
  { lineage }: NullInput['facts'],
  context: RuleContext,
): boolean {
  const scope = scopeOf(relation, context);
  const parents = new Set(lineage.sources.map(({ relation: name }) => name));
  return ancestors
    .flatMap((each) => (each.kind === 'or' ? each.operands : []))
    .some((each) => {
      if (each.kind !== 'is' || each.test !== 'null' || each.negated) return false;
      const { lineage: tested, nullability } = scope.of(each.operand);
      return (
        nullability.causes.some(({ kind }) => kind === 'padding') &&
        tested.sources.some(({ relation: name }) => parents.has(name))
      );
    });
}

/** Beside other comparisons of two columns, `a <> b` is part of a match that NULL should fail. */
function pairsRows({ part, ancestors }: Occurrence): boolean {
  const parent = ancestors.at(-1);
  if (!isInCase(ancestors) || parent?.kind !== 'and' || !relatesColumns(part)) return false;
  return parent.operands.some((each) => each !== part && relatesColumns(each));
}

function isInCase(ancestors: readonly Expression[]): boolean {
  return ancestors.some(({ kind }) => kind === 'case');
}

/** With a branch for "is" and one for "is not", NULL is in neither on purpose. */
function hasOpposite({ part, relation }: Occurrence): boolean {
  const opposite = oppositeOf(part);
  const isOpposite = (each: Expression) =>
    opposite !== undefined && isSameExpression(each, opposite);
  return expressionsOf(relation)
    .flatMap(partsOf)
    .some(
      (each) =>
        each.kind === 'case' &&
        each.branches.some(({ when }) => conjunctsOf(when).some(isOpposite)),
    );
}

function oppositeOf(part: Expression): Expression | undefined {
  if (part.kind === 'not') return part.operand;
  if (part.kind === 'compare') return { ...part, operator: '=' };
  return part.kind === 'in' || part.kind === 'between' ? { ...part, negated: false } : undefined;
}

/** A neighbouring flag or `kind = 'x'` on the same parent may leave none of the rows that have NULL. */
function picksOneKind(
  { part, ancestors, relation }: Occurrence,
  { cause, facts: { lineage } }: Pick<NullInput, 'cause' | 'facts'>,
  context: RuleContext,
): boolean {
  const scope = scopeOf(relation, context);
  const parents = new Set(lineage.sources.map(({ relation: name }) => name));
  // Whether the parent's own join finds a match seldom follows from a status.
  const onlyFlags =
    cause.site.node === context.node.id ||
    (cause.kind === 'padding' && lineage.sources.every(({ node }) => node === cause.site.node));
  return ancestors
    .filter(({ kind }) => kind === 'and')
    .flatMap(conjunctsOf)
    .some((each) => {
      const value =
        each.kind === 'compare' && each.operator === '=' && columnsIn(each.right).length === 0
          ? each.left
          : each.kind === 'in' && !each.negated
            ? each.operand
            : each;
      return (
        each !== part &&
        (value === each || !onlyFlags) &&
        value.kind === 'column' &&
        scope.of(value).lineage.sources.some(({ relation: name }) => parents.has(name))
      );
    });
}
