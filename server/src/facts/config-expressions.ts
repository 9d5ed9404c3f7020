import { bindCondition } from '../plan/bind';
import type { Expression } from '../plan/plan';
import { conjunctsOf } from '../plan/walk';
import type { Dialect } from '../sql/dialects';
import { parseExpression } from '../sql/parse';
import { EVIDENT } from './evidence';
import { NONE, type Signature, type Summary, type Value } from './facts';
import { unknownColumn } from './scope';
import { conditionSignature } from './signature';
import { literalTestOf, setOfLiterals } from './value-sets';

/** A SQL expression from YAML or a config, over a summary's columns. */
export function bindText(text: string, { columns }: Pick<Summary, 'columns'>, dialect: Dialect) {
  const parsed = parseExpression(text, dialect);
  if ('fault' in parsed) return undefined;
  const bound = bindCondition(
    parsed.expression,
    columns.map(({ name }) => name),
    dialect,
  );
  const of = (part: Expression) =>
    (part.kind === 'column' ? columns[bound.columns.indexOf(part.column)] : undefined) ?? {
      ...unknownColumn(-1),
      name: '',
      quoted: false,
    };
  return { expression: bound.condition, of };
}

interface RowsMeant {
  readonly needs: readonly Signature[];
  readonly nonNull: readonly Value[];
}

export const EVERY_ROW: RowsMeant = { needs: NONE, nonNull: NONE };

/** The rows that a test's `where` picks; undefined if we could never tell that a filter does too. */
export function rowsMeantBy(
  where: string,
  summary: Summary,
  dialect: Dialect,
): RowsMeant | undefined {
  const bound = bindText(where, summary, dialect);
  if (!bound) return undefined;
  const needs: Signature[] = [];
  const nonNull: Value[] = [];
  for (const conjunct of conjunctsOf(bound.expression)) {
    const signature = conditionSignature(conjunct, bound);
    if (!signature) return undefined;
    if (signature.shape === 'is not null(column)') nonNull.push(...signature.values);
    else if (signature.shape !== 'true' && signature.shape !== '=(1,1)')
      needs.push(withList(signature, conjunct));
  }
  return { needs, nonNull };
}

function withList(signature: Signature, conjunct: Expression): Signature {
  const test = literalTestOf(conjunct);
  if (test?.operand.kind !== 'column' || test.literals.some(({ type }) => type === 'null'))
    return signature;
  const set = setOfLiterals(test.literals, EVIDENT);
  return set ? { ...signature, among: { set, negated: test.negated } } : signature;
}
