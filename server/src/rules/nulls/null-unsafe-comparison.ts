import { quoted } from '../../facts/evidence';
import type { Scope } from '../../facts/facts';
import { isKnownNullSource } from '../../facts/null-sources';
import { isSameCause, verdictOf } from '../../facts/nullability';
import { isNullLiteral, neededOperands, rejectedBy } from '../../facts/rejection';
import type { Expression, Relation } from '../../plan/plan';
import { columnsIn, conjunctsOf, operandsOf, partsOf } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import { isConjunct, operationsIn, scopeOf, type Occurrence } from '../joins/occurrences';
import { isOrdering, upperBoundOf } from '../joins/ranges';
import { isSameExpression } from '../joins/same-expression';
import { defineRule, type Fix, type Report, type RuleContext } from '../rule';
import {
  conditionsAround,
  hasNullHandled,
  nullInputsOf,
  sourceOfNull,
  unguarded,
  type NullInput,
} from './guards';
import { asksForAValue, isLikelyMeant } from './likely-meant';
import { isPaddingFilteredOut } from './weak-causes';

export const nullUnsafeComparison = defineRule({
  name: 'null_unsafe_comparison',
  severity: 'warning',
  summary: '`<>`, NOT or the end of a range meets a column that is known to be NULL for some rows.',
  why:
    'A comparison with NULL is neither true nor false. A row with no country is not kept by ' +
    "`country <> 'US'`, and a range that has no end yet contains nothing. Write IS DISTINCT " +
    'FROM, add `or x is null`, or give a default. `= null` is never true, and is an error. ' +
    "It is only a hint where leaving NULL out is probably meant: `<> ''`, `<> 0` or `<> 'n/a'`; the " +
    'opposite test has its own branch; an aggregate skips unmatched rows, or NOT reads one that skips a NULL literal; the CASE with no ELSE ' +
    'lists many values; a parent cleans many columns with the same NULLIF or safe cast; the branch gives the very column that it tests; the same LAG is also selected with IS NULL; a CASE asks whether two joined columns disagree; a running sum counts ' +
    'changes; an OR tests another padded column of the parent for NULL; the test is one of several that must all hold; or another condition picks one kind of row, which may never be NULL.',
  quiet:
    'The expression allows for NULL (`or x is null`, IS DISTINCT FROM, COALESCE), another ' +
    'condition rules it out, a CASE replaces it or has a branch for such rows (a constant beside LAG or LEAD, a date far in the future, a column of another outer join), a safe cast cannot fail (a date part to BIGINT), the NULL could only come from a join that is sure to match (as `on true` is), ' +
    'or nothing shows that the column can be NULL.',
  example: {
    bad: `with used as (select order_id, nullif(coupon, '') as coupon from {{ ref('orders') }})
select order_id from used where coupon <> 'STAFF'`,
    good: `with used as (select order_id, nullif(coupon, '') as coupon from {{ ref('orders') }})
select order_id from used where coupon is distinct from 'STAFF'`,
  },
  yieldsTo: ['where_on_outer_joined_nullable', 'not_in_nullable_subquery', 'self_comparison'],
  *check(context) {
    const reported = new Map<Expression, Set<number>>();
    const seen = new Map<Relation, Expression[]>();
    for (const occurrence of operationsIn(context)) {
      const { part, ancestors, relation } = occurrence;
      const withNull = comparedWithNull(part, context);
      if (withNull) yield withNull;
      if (withNull || !(isNegative(part) || isOrdering(part)) || hasNullHandled(occurrence))
        continue;
      if (ancestors.some(({ kind }) => kind === 'not')) continue;
      const root = ancestors[0] ?? part;
      const scope = scopeOf(relation, context);
      const inputs = isNegative(part)
        ? [...nullInputsOf(part, scope), ...madeInPlace(occurrence, scope)]
        : openEnds(occurrence, scope);
      const input = unguarded(inputs, occurrence, scope, (each) =>
        rulesOutNull(each, part, scope),
      ).find(
        (each) =>
          !reported.get(root)?.has(each.facts.value) &&
          !isOwnPadding(each, occurrence, context) &&
          !isPaddingFilteredOut(each.cause, relation, context),
      );
      const report = input
        ? ofKnownSource(occurrence, input, context)
        : defaultedElsewhere(occurrence, context);
      if (!report || partsOf(root).some((each) => each.kind === 'hole' && !each.constant)) continue;
      const earlier = seen.get(relation) ?? [];
      if (earlier.some((each) => isSameExpression(each, part))) continue;
      seen.set(relation, [...earlier, part]);
      if (input)
        reported.set(root, (reported.get(root) ?? new Set<number>()).add(input.facts.value));
      yield report;
    }
  },
});

/** Whether it is written to keep all rows but some, and so seems to keep those with no value. */
function isNegative(part: Expression): boolean {
  if (part.kind === 'not') return !isNegative(part.operand) && part.operand.kind !== 'subquery';
  if (part.kind === 'compare') return part.operator === '<>';
  return (part.kind === 'in' || part.kind === 'between') && part.negated;
}

/** A second `<>` repeats the slip, unless it has a default or is there to ask for a value. */
function rulesOutNull(neighbour: Expression, part: Expression, scope: Scope): boolean {
  if (!isNegative(neighbour) || (asksForAValue(neighbour) && !asksForAValue(part))) return true;
  return verdictOf(scope.of(neighbour).nullability) === 'never';
}

/** Whether the expression around a part tests a value for NULL, or is not true where it is. */
function isGuarded(value: Expression, occurrence: Occurrence, scope: Scope): boolean {
  const { part, ancestors } = occurrence;
  const isValue = (each: Expression) => isSameExpression(each, value);
  if (partsOf(ancestors[0] ?? part).some((each) => each.kind === 'is' && isValue(each.operand)))
    return true;
  return conditionsAround(occurrence, (each) => rulesOutNull(each, part, scope))
    .flatMap(conjunctsOf)
    .some(
      (condition) =>
        rejectedBy(condition, scope).includes(scope.of(value).value) ||
        neededOperands(condition, scope.dialect).some(isValue),
    );
}

/** A NULLIF, a safe cast or a CASE with no ELSE that is itself what is compared. */
function madeInPlace(occurrence: Occurrence, scope: Scope): NullInput[] {
  return operandsOf(occurrence.part).flatMap((operand) => {
    const makesNull =
      (operand.kind === 'call' && operand.name === 'nullif') ||
      (operand.kind === 'cast' && operand.safe) ||
      (operand.kind === 'case' && !operand.otherwise);
    if (!makesNull || isGuarded(operand, occurrence, scope)) return [];
    const facts = scope.of(operand);
    const cause = facts.nullability.causes.find(isKnownNullSource);
    return cause ? [{ name: nameOfValue(operand), facts, cause }] : [];
  });
}

/** The NULL sources of a range's end that its start does not share. */
function openEnds({ part, ancestors }: Occurrence, scope: Scope): NullInput[] {
  const bound = upperBoundOf(part, ancestors);
  if (!bound) return [];
  const { start, end } = bound;
  const isRange = start !== undefined && columnsIn(start).length > 0;
  return nullInputsOf(end, scope).filter(({ facts, cause }) => {
    if (cause.kind === 'padding' || !(isRange || facts.traits.nextStart)) return false;
    const shared = start ? scope.of(start).nullability.causes : [];
    return !shared.some((each) => each.kind === cause.kind || isSameCause(each, cause));
  });
}

/** A WHERE that undoes an outer join of this model is another rule's to judge. */
function isOwnPadding({ cause }: NullInput, occurrence: Occurrence, { node }: RuleContext) {
  const { relation } = occurrence;
  const inWhere =
    relation.kind === 'filter' && relation.clause === 'where' && isConjunct(occurrence);
  return inWhere && cause.flag !== undefined && cause.site.node === node.id;
}

function ofKnownSource(occurrence: Occurrence, input: NullInput, context: RuleContext): Report {
  const { name, cause } = input;
  const { part, ancestors } = occurrence;
  return {
    at: part,
    about: [name],
    causes: ancestors.filter(({ kind }) => kind === 'or'),
    ...(isLikelyMeant(occurrence, input, context) && { severity: 'info' }),
    message: `${name === '' ? 'The value' : quoted(name)} can be NULL because of ${cause.says}. ${effectOf(occurrence)}`,
    related: [sourceOfNull(cause)],
    fixes: asDistinctFrom(part),
  };
}

function effectOf({ part, relation, ancestors }: Occurrence): string {
  const subject = isNegative(part)
    ? 'The condition is not true for those rows'
    : 'Such a range contains nothing';
  if (ancestors.some(({ kind }) => kind === 'case'))
    return `${subject}, so the CASE passes over this branch.`;
  if (relation.kind === 'join') return `${subject}, so the join finds no match there.`;
  return relation.kind === 'filter'
    ? `${subject}, so the filter drops them.`
    : `${subject}, so the result is NULL.`;
}

/** The same test with a default around the column shows that its author has met NULL there. */
function defaultedElsewhere(occurrence: Occurrence, context: RuleContext): Report | undefined {
  const { part, relation } = occurrence;
  if (part.kind !== 'compare' || part.operator !== '<>' || asksForAValue(part)) return undefined;
  const { left, right } = part;
  if (left.kind !== 'column' || right.kind !== 'literal') return undefined;
  const twin = operationsIn(context).find(({ part: other }) => {
    if (other.kind !== 'compare' || other.operator !== '<>' || other.left.kind !== 'call')
      return false;
    const [column] = other.left.name === 'coalesce' ? other.left.arguments : [];
    return column && isSameExpression(column, left) && isSameExpression(other.right, right);
  });
  const scope = scopeOf(relation, context);
  if (!twin || verdictOf(scope.of(left).nullability) === 'never') return undefined;
  if (isGuarded(left, occurrence, scope)) return undefined;
  return {
    at: part,
    about: [left.column.name],
    message: `The model allows for NULL in ${quoted(left.column.name)} in the same test elsewhere, and not here. ${effectOf(occurrence)}`,
    related: [{ at: twin.part, message: 'The test that allows for NULL' }],
    fixes: asDistinctFrom(part),
  };
}

function comparedWithNull(part: Expression, { writing }: RuleContext): Report | undefined {
  if (part.kind !== 'compare' || (part.operator !== '=' && part.operator !== '<>'))
    return undefined;
  const [value, other] = isNullLiteral(part.left)
    ? [part.right, part.left]
    : [part.left, part.right];
  if (!isNullLiteral(other) || writing.isGenerated(other.span)) return undefined;
  if (value.kind !== 'unresolved' && columnsIn(value).length === 0) return undefined;
  const test = part.operator === '=' ? 'is null' : 'is not null';
  // In `case x when null`, the comparison is not written out.
  const isSpelledOut = part.span.start <= value.span.start && !value.bracketed;
  const edits = [{ span: part.span, parts: [value.span, ` ${test}`] }];
  return {
    at: part,
    about: [nameOfValue(value), 'null'],
    severity: 'error',
    message: `A comparison with NULL is never true, whatever ${quoted(nameOfValue(value))} holds. Write ${test.toUpperCase()}.`,
    fixes: isSpelledOut ? [{ title: `Use ${test.toUpperCase()}`, edits }] : [],
  };
}

function asDistinctFrom(part: Expression): Fix[] {
  if (part.kind !== 'compare' || part.operator !== '<>') return [];
  if (part.left.bracketed || part.right.bracketed) return [];
  const span = { start: part.left.span.end, end: part.right.span.start };
  return [{ title: 'Use IS DISTINCT FROM', edits: [{ span, parts: [' is distinct from '] }] }];
}
