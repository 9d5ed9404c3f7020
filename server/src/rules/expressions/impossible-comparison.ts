import { EVIDENT, listed, quoted } from '../../facts/evidence';
import type { ColumnFacts, ValueSet } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import { literalTestOf, setOfLiterals, valueSetOf } from '../../facts/value-sets';
import type { Literal } from '../../plan/expression';
import type { Expression } from '../../plan/plan';
import { columnsIn, conjunctsOf } from '../../plan/walk';
import type { NodeId } from '../../project/node';
import type { Span } from '../../text/span';
import { words } from '../../text/words';
import { nameOfValue } from '../groupings';
import { scopeOf } from '../joins/occurrences';
import { isSameExpression } from '../joins/same-expression';
import { defineRule, evidenceOf, type Fix, type RuleContext } from '../rule';
import { partsIn, type Part } from './parts';

export const impossibleComparison = defineRule({
  name: 'impossible_comparison',
  severity: 'warning',
  summary: 'A column is compared with a value that it never holds.',
  why:
    'A CASE, a union of literals, a filter or an `accepted_values` test limits the column to a few ' +
    'values, and this one is not among them, so the comparison picks no row, or excludes none. ' +
    'It is usually a misspelling, or a label that was renamed upstream. It is only a hint when ' +
    'the value is one of several in an exclusion list or a CASE that can match, and looks like no real one, or ' +
    'when a CASE also provides for the other value of a 0/1 flag, or only formats the same ' +
    'column in another way for it. So is a CASE that decodes many more codes than reach it, and a ' +
    'list that is wider than an earlier filter of the same model.',
  quiet:
    'The values are not all known, a loop or a macro wrote the comparison, or a var or the target ' +
    'can change the SQL that makes the column.',
  example: {
    bad: `select order_id from {{ ref('orders') }} where status = 'Shipped'`,
    good: `select order_id from {{ ref('orders') }} where status = 'shipped'`,
  },
  *check(context) {
    for (const { expression, operator, outer } of partsIn(context)) {
      // The comparison under a NOT is visited too.
      const test = expression.kind === 'not' ? undefined : literalTestOf(expression);
      if (!test || (test.operand.kind !== 'column' && test.operand.kind !== 'alias')) continue;
      const scope = scopeOf(operator, context);
      const set = valueSetOf(test.operand, scope);
      if (!set || set.members.length === 0 || set.type === 'boolean') continue;
      const missing = test.literals.filter((literal) => isOutside(literal, set));
      const [first] = missing;
      if (!first || missing.some(({ span }) => context.writing.isGenerated(span))) continue;
      if (
        makersOf(scope.of(test.operand), first, context).some((id) =>
          context.writing.variesBySetting(id),
        )
      )
        continue;
      const name = nameOfValue(test.operand);
      const meant = set.members.find((member) => looksLike(member, first.value));
      const partial = missing.length < test.literals.length;
      const effect = test.negated ? 'excludes no row' : 'matches no row';
      const picksRows =
        operator.kind === 'filter' &&
        !test.negated &&
        missing.length === 1 &&
        !isOwnChoice(set, context);
      const spare =
        outer?.expression.kind === 'case' &&
        (isOtherFlagValue(first, set) ||
          (meant === undefined && isSpecialCase(outer.expression, expression)));
      const unused = meant === undefined && isInCodeTable(outer, test.operand, set);
      yield {
        at: partial ? first : expression,
        about: [name, ...missing.map(({ value }) => value)],
        ...((spare || unused || (partial && meant === undefined && !picksRows)) && {
          severity: 'info',
        }),
        message:
          `${quoted(name)} is never ${listed(missing.map(({ value }) => value))}, so ` +
          `${partial ? 'that value' : 'this comparison'} ${effect}. It only holds ${listed(set.members)}.`,
        related: evidenceOf(set.proof.steps),
        fixes: meant === undefined ? [] : respelling(first.span, meant),
      };
    }
  },
});

/** One stray value may be a slip. This many are a list of codes, of which only some get here. */
const MANY_CODES = 3;

function isInCodeTable(part: Part | undefined, operand: Expression, set: ValueSet): boolean {
  const around = part?.expression.kind === 'and' ? part.outer?.expression : part?.expression;
  if (around?.kind !== 'case') return false;
  const codes = around.branches
    .flatMap(({ when }) => conjunctsOf(when))
    .flatMap((each) => literalTestOf(each) ?? [])
    .flatMap((test) => (isSameExpression(test.operand, operand) ? test.literals : []));
  const unused = codes.filter((code) => isOutside(code, set)).length;
  return unused >= MANY_CODES && unused < codes.length;
}

/** An earlier filter of this model left the value out, so a wider list after it loses nothing. */
function isOwnChoice({ proof: { steps } }: ValueSet, { node, plan }: RuleContext): boolean {
  return (
    steps.length > 0 &&
    steps.every(
      ({ site }) =>
        site.node === node.id &&
        site.kind === 'relation' &&
        plan.relations[site.id]?.kind === 'filter',
    )
  );
}

/** `if(kind = 'x', f(a), g(a))`: another way to write a value that every row gets anyway. */
function isSpecialCase(
  { branches, otherwise }: Extract<Expression, { kind: 'case' }>,
  condition: Expression,
): boolean {
  const special = branches.find(({ when }) => when === condition)?.then;
  if (special?.kind !== 'call' || !otherwise) return false;
  const usual = columnsIn(otherwise);
  return (
    !ARITHMETIC.has(special.name) &&
    usual.length > 0 &&
    usual.every((column) => columnsIn(special).includes(column))
  );
}

const ARITHMETIC = words('+ - * / negate');

function isOtherFlagValue({ value }: Literal, { members }: ValueSet): boolean {
  return [value, ...members].every((each) => each === '0' || each === '1');
}

function isOutside(literal: Literal, set: ValueSet): boolean {
  const own = setOfLiterals([literal], EVIDENT);
  const [value] = own?.members ?? [];
  return own?.type === set.type && value !== undefined && !set.members.includes(value);
}

/** This model, and those upstream whose own set of values lacks this one. */
function makersOf(column: ColumnFacts, value: Literal, { node, parent }: RuleContext): NodeId[] {
  const makers = new Set([node.id]);
  const columns = new Set([column]);
  for (const { lineage } of columns) {
    for (const source of lineage.sources) {
      if (source.node === undefined || source.node === node.id) continue;
      const read = columnFinder(parent(source.node)?.summary.columns ?? [])(source.column);
      if (!read?.set || !isOutside(value, read.set)) continue;
      makers.add(source.node);
      columns.add(read);
    }
  }
  return [...makers];
}

function looksLike(member: string, value: string): boolean {
  const letters = (text: string) => text.toLowerCase().replaceAll(/[\s_-]/g, '');
  return letters(member) === letters(value);
}

/** Engines differ in how they escape, so a value that would need it is left to the user. */
function respelling(span: Span, value: string): Fix[] {
  if (/['\\{}\n]/.test(value)) return [];
  return [{ title: `Change to '${value}'`, edits: [{ span, parts: [`'${value}'`] }] }];
}
